package dev.ventral.internal.image;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads from OME-XML which plane and channel each page of a file holds. */
final class OmePlanes {
  private OmePlanes() {}

  /** Returns the pages of each plane in order of channel, or nothing if the text does not say. */
  static List<List<TiffPage>> of(String description, List<TiffPage> pages) {
    if (pages.size() < 2 || !description.contains("openmicroscopy.org")) {
      return List.of();
    }
    try {
      Element root = parse(description);
      List<List<TiffPage>> planes = new ArrayList<>();
      for (Element series : descendants(root, "Pixels")) {
        planes.addAll(planes(series, root.getAttribute("UUID"), pages));
      }
      return planes;
    } catch (IOException | SAXException | ParserConfigurationException | NumberFormatException e) {
      return List.of(); // The pages then count as a stack, so the user is asked which to use.
    }
  }

  private static List<List<TiffPage>> planes(Element series, String uuid, List<TiffPage> pages) {
    long channels = Math.max(1, number(series, "SizeC", 1) / pages.get(0).samples());
    // How far a step along each axis moves in the sequence of images.
    Map<Character, Long> strides = new TreeMap<>();
    long images = 1;
    for (char axis : series.getAttribute("DimensionOrder").replace("XY", "").toCharArray()) {
      strides.put(axis, images);
      images *= axis == 'C' ? channels : Math.max(1, number(series, "Size" + axis, 1));
    }
    long channelStride = strides.getOrDefault('C', 1L);

    Map<Long, SortedMap<Long, TiffPage>> planes = new TreeMap<>();
    for (Element run : descendants(series, "TiffData")) {
      if (isInAnotherFile(run, uuid)) {
        continue;
      }
      long firstPage = number(run, "IFD", 0);
      long count = number(run, "PlaneCount", run.hasAttribute("IFD") ? 1 : images);
      long firstImage = 0;
      for (Map.Entry<Character, Long> axis : strides.entrySet()) {
        firstImage += number(run, "First" + axis.getKey(), 0) * axis.getValue();
      }
      for (TiffPage page : pages) {
        long step = page.index() - firstPage;
        if (step >= 0 && step < count) {
          long image = firstImage + step;
          long channel = image / channelStride % channels;
          planes
              .computeIfAbsent(image - channel * channelStride, key -> new TreeMap<>())
              .put(channel, page);
        }
      }
    }
    return planes.values().stream().map(plane -> List.copyOf(plane.values())).toList();
  }

  private static boolean isInAnotherFile(Element run, String uuid) {
    return !uuid.isEmpty()
        && descendants(run, "UUID").stream()
            .anyMatch(file -> !file.getTextContent().strip().equals(uuid));
  }

  private static Element parse(String xml)
      throws IOException, SAXException, ParserConfigurationException {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
    // A document type could make the parser open other files.
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    DocumentBuilder builder = factory.newDocumentBuilder();
    builder.setErrorHandler(new DefaultHandler()); // The default one prints.
    return builder.parse(new InputSource(new StringReader(xml))).getDocumentElement();
  }

  private static List<Element> descendants(Element parent, String name) {
    NodeList found = parent.getElementsByTagNameNS("*", name);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i)).toList();
  }

  private static long number(Element element, String attribute, long fallback) {
    return element.hasAttribute(attribute)
        ? Integer.parseInt(element.getAttribute(attribute).strip())
        : fallback;
  }
}
