package dev.ventral.internal.dataset;

import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The part of an image inside a box, which published annotations let overhang the edges.
 *
 * @param right the first column past the box, counting from 0
 * @param bottom the first row past the box
 */
record BoxedImage(ImageSource whole, int left, int top, int right, int bottom)
    implements ImageSource {
  @Override
  public String name() {
    return whole.name();
  }

  @Override
  public Optional<Path> file() {
    return whole.file();
  }

  @Override
  public <T> T read(Function<Image, T> use) throws IOException {
    List<T> result = new ArrayList<>();
    boolean inside =
        whole.read(
            image -> {
              int x = Math.max(left, 0);
              int y = Math.max(top, 0);
              int width = Math.min(right, image.width()) - x;
              int height = Math.min(bottom, image.height()) - y;
              return width > 0
                  && height > 0
                  && result.add(use.apply(image.crop(x, y, width, height)));
            });
    if (!inside) {
      throw new IOException("its bounding box lies outside it");
    }
    return result.get(0);
  }

  @Override
  public boolean hasWideSamples() throws IOException {
    return whole.hasWideSamples();
  }

  @Override
  public String digest() throws IOException {
    return DigestUtils.sha256Hex(whole.digest() + List.of(left, top, right, bottom));
  }
}
