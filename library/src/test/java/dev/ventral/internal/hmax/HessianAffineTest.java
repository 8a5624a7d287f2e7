package dev.ventral.internal.hmax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.layer.Scenes;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HessianAffineTest {
  private static final Region.Linear TO_SCENE = new Region.Linear(0.9, -0.35, 0.15, 0.6);

  @Test
  void regionsFollowAnAffineWarp() {
    List<Region> plain =
        HessianAffine.detect(Plane.of(Blobs.picture(130, 156, Region.Linear.IDENTITY)));
    List<Region> warped =
        insideOf(130, 156, HessianAffine.detect(Plane.of(Blobs.picture(180, 200, TO_SCENE))));

    List<Region> blobs = warped.stream().filter(Blobs::isBlob).toList();

    assertThat(blobs).hasSizeGreaterThan(12);
    // Smoothing is isotropic, so the shapes undo most of the warp's stretch of 1.56, not all.
    assertThat(repeated(blobs, plain, 1, 1.3)).isGreaterThan(0.9);
    assertThat(repeated(asCircles(blobs), plain, 1, 1.3)).isLessThan(0.5);
  }

  @Test
  void manyRegionsOfAPhotoSurviveAWarp() throws IOException {
    Plane photo =
        Plane.of(Scenes.photo("butterfly/image_0001.jpg").read(image -> image.fit(240, 1)));
    Array pixels = Array.zeros(Shape.of(260, 300, 1));
    for (int y = 0; y < 260; y++) {
      for (int x = 0; x < 300; x++) {
        pixels.data()[y * 300 + x] =
            (float)
                photo.sample(
                    TO_SCENE.xx() * x + TO_SCENE.xy() * y, TO_SCENE.yx() * x + TO_SCENE.yy() * y);
      }
    }
    // Enlarging brings out regions that were too fine to be found in the photo.
    List<Region> warped =
        insideOf(photo.height(), photo.width(), HessianAffine.detect(Plane.of(pixels))).stream()
            .filter(region -> region.scale() > 2)
            .toList();

    assertThat(warped).hasSizeGreaterThan(30);
    List<Region> plain = HessianAffine.detect(photo);
    assertThat(repeated(warped, plain, 2, 1.5))
        .isGreaterThan(0.4)
        .isGreaterThan(2 * repeated(asCircles(warped), plain, 2, 1.5));
  }

  @Test
  void aRoundBlobIsFoundAtItsCentreAndScale() {
    Array pixels = Array.zeros(Shape.of(60, 70, 1));
    for (int at = 0; at < 60 * 70; at++) {
      int row = at / 70;
      pixels.data()[at] =
          (float) Math.exp(-(Math.pow(at % 70 - 33.3, 2) + Math.pow(row - 27.6, 2)) / (2 * 5 * 5));
    }

    assertThat(HessianAffine.detect(Plane.of(pixels)))
        .anySatisfy(
            region -> {
              assertThat(Math.hypot(region.x() - 33.3, region.y() - 27.6)).isLessThan(0.2);
              assertThat(region.scale()).isCloseTo(5, within(0.3));
              assertThat(region.shape().axisRatio()).isLessThan(1.05);
            });
  }

  @Test
  void blankAndTinyImagesHaveNoRegions() {
    assertThat(HessianAffine.detect(Plane.of(Array.zeros(Shape.of(50, 50, 3))))).isEmpty();
    assertThat(HessianAffine.detect(Plane.of(Scenes.stripes(1, 40, 0, 0)))).isEmpty();
  }

  /** Maps regions of the warped picture into the scene, and keeps those well inside a picture. */
  private static List<Region> insideOf(int height, int width, List<Region> warped) {
    return warped.stream()
        .map(
            region ->
                new Region(
                    TO_SCENE.xx() * region.x() + TO_SCENE.xy() * region.y(),
                    TO_SCENE.yx() * region.x() + TO_SCENE.yy() * region.y(),
                    region.scale() * Math.sqrt(TO_SCENE.determinant()),
                    TO_SCENE.times(region.shape())))
        .filter(
            region ->
                Math.min(region.x(), region.y()) > 12
                    && region.x() < width - 12
                    && region.y() < height - 12)
        .toList();
  }

  /** Returns what a detector without shapes would have found in the warped picture. */
  private static List<Region> asCircles(List<Region> regions) {
    return regions.stream()
        .map(region -> new Region(region.x(), region.y(), region.scale(), TO_SCENE))
        .toList();
  }

  /** Returns the share of regions that have a partner of nearly their place, scale and shape. */
  private static double repeated(
      List<Region> regions, List<Region> partners, double pixels, double ratio) {
    return regions.stream()
        .mapToInt(
            region ->
                partners.stream()
                        .anyMatch(
                            partner -> {
                              Region.Linear shape = partner.shape();
                              Region.Linear inverse =
                                  new Region.Linear(
                                      shape.yy(), -shape.xy(), -shape.yx(), shape.xx());
                              return Math.hypot(region.x() - partner.x(), region.y() - partner.y())
                                      < pixels
                                  && Math.abs(Math.log(region.scale() / partner.scale()))
                                      < Math.log(ratio)
                                  && inverse.times(region.shape()).axisRatio() < ratio;
                            })
                    ? 1
                    : 0)
        .average()
        .orElseThrow();
  }
}
