package dev.ventral.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.io.Programs;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageLimitsTest {
  @TempDir Path folder;

  /** Shrinks every file at once, and prints each one's first value or its problem. */
  static final class Shrinker {
    private Shrinker() {}

    public static void main(String[] files) {
      for (String file : files) {
        new Thread(() -> System.out.println(shrink(Path.of(file)))).start();
      }
    }

    private static String shrink(Path file) {
      try {
        return "level "
            + Math.round(255 * ImageSource.of(file).read(image -> image.fit(30, 3)).get(0, 0));
      } catch (IOException e) {
        return e.getMessage();
      } catch (EngineException.OutOfMemory e) {
        return "error: " + e.getMessage();
      }
    }
  }

  @Test
  void aFileOverTwoGigabytesIsRefused() throws IOException {
    Path file = Files.write(folder.resolve("long.jpg"), Headers.jpeg(100));
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(3L << 30);
    }
    assertThat(Shrinker.shrink(file)).contains("larger than 2 GB");
  }

  @Test
  void everyFormatIsRefusedFromItsHeaderInASmallHeap() throws Exception {
    byte[] gif = Pictures.encode(new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_BINARY), "gif");
    ByteBuffer.wrap(gif).order(ByteOrder.LITTLE_ENDIAN).putInt(6, 16_000 << 16 | 16_000);
    byte[] bmp = Pictures.encode(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), "bmp");
    ByteBuffer.wrap(bmp).order(ByteOrder.LITTLE_ENDIAN).putInt(18, 16_000).putInt(22, 16_000);
    List<Path> files = new ArrayList<>();
    for (byte[] content :
        List.of(
            Headers.jpeg(16_000),
            Headers.png(16_000, 16_000, 8, 2, Headers.chunk("IDAT", new byte[9])),
            Headers.png(100_000, 100_000, 8, 2, Headers.chunk("IDAT", new byte[9])),
            Headers.png(2_000_000, 1, 8, 2, Headers.chunk("IDAT", new byte[9])),
            Headers.tiff(16_000, 8, 1, 1, -1, new byte[9]),
            "RIFF\22\0\0\0WEBPVP8L\6\0\0\0/\u00ff\u00ff\u00ff\17\0".getBytes(ISO_8859_1),
            gif,
            bmp,
            "P6 16000 16000 255\n".getBytes(ISO_8859_1))) {
      files.add(Files.write(folder.resolve("image" + files.size()), content));
    }
    for (Path uncompressed : files.subList(7, 9)) {
      try (RandomAccessFile largerThanTheHeap = new RandomAccessFile(uncompressed.toFile(), "rw")) {
        largerThanTheHeap.setLength(768_000_100);
      }
    }
    files.add(Files.write(folder.resolve("photo"), Headers.jpeg(10_000)));

    List<String> lines = shrink("256m", files);

    assertThat(lines)
        .filteredOn(line -> line.contains("250 megapixels"))
        .as("%s", lines)
        .hasSize(9);
    assertThat(lines)
        .as("a sound image is never skipped for want of heap")
        .anyMatch(
            line -> line.matches("error: .*10000 x 10000 pixels of photo needs 287 MB.*-Xmx.*"));
  }

  @Test
  void fourThreadsDecodeAHundredMegapixelsEachInOneGigabyte() throws Exception {
    Path photo = Files.write(folder.resolve("photo.jpg"), Headers.jpeg(10_000));
    assertThat(shrink("1g", Collections.nCopies(4, photo)))
        .isEqualTo(Collections.nCopies(4, "level 128"));
  }

  private static List<String> shrink(String heap, List<Path> files) throws Exception {
    return Programs.run(new ProcessBuilder(Programs.java(heap, Shrinker.class, files.toArray())))
        .lines()
        .toList();
  }
}
