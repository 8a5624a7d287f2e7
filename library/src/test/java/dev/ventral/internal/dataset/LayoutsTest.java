package dev.ventral.internal.dataset;

import static dev.ventral.image.Pictures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.image.ImageSource;
import dev.ventral.image.Pictures;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Struct;

class LayoutsTest {
  @TempDir Path folder;

  @Test
  void caltechLeavesOutTheStraysOfTheOfficialArchives() throws IOException {
    write(folder, "101_ObjectCategories/BACKGROUND_Google/image_0001.jpg");
    write(folder, "101_ObjectCategories/BACKGROUND_Google/tmp");
    write(folder, "101_ObjectCategories/ant/image_0001.jpg");
    write(folder, "256_ObjectCategories/056.dog/056_0001.jpg");
    write(folder, "256_ObjectCategories/056.dog/greg/vision309.jpg");
    Files.writeString(folder.resolve("256_ObjectCategories/056.dog/RENAME2"), "#!/bin/sh");

    assertThat(labels(Layouts.caltech101(folder))).containsExactly("BACKGROUND_Google", "ant");
    assertThat(labels(Layouts.caltech101(folder.resolve("101_ObjectCategories")))).hasSize(2);
    assertThat(labels(Layouts.caltech256(folder))).containsExactly("056.dog");
  }

  @Test
  void scenesFollowTheirListsAndNeedEveryImage() throws IOException {
    write(folder, "Images/mall/shopping mall.jpg");
    write(folder, "Images/mall/unlisted.jpg");
    Path bar = write(folder, "Images/bar/a.jpg");
    text("TrainImages.txt", "mall/shopping mall.jpg\r\n");
    text("TestImages.txt", "bar/a.jpg");

    for (Path data : List.of(folder, folder.resolve("Images"))) {
      assertThat(labels(Layouts.scenes67(data).train())).containsExactly("mall");
      assertThat(labels(Layouts.scenes67(data).test())).containsExactly("bar");
    }
    Files.delete(bar);
    assertThatThrownBy(() -> Layouts.scenes67(folder)).hasMessageContaining("bar/a.jpg");
  }

  @Test
  void petsAreLabelledByBreed() throws IOException {
    assertThatThrownBy(() -> Layouts.pets(folder)).hasMessageContaining("annotations/trainval.txt");
    write(folder, "images/Abyssinian_100.jpg");
    write(folder, "images/great_pyrenees_7.jpg");
    text("annotations/trainval.txt", "#Image CLASS-ID\nAbyssinian_100 1 1 1\n");
    text("annotations/test.txt", "great_pyrenees_7 16 2 10\n");

    assertThat(labels(Layouts.pets(folder).train())).containsExactly("Abyssinian");
    assertThat(labels(Layouts.pets(folder).test())).containsExactly("great_pyrenees");
  }

  @Test
  void birdsOf2011AreJoinedByIdAndCropped() throws IOException {
    Path train = write(folder, "CUB_200_2011/images/001.Albatross/a.jpg");
    Path test = write(folder, "CUB_200_2011/images/002.Auklet/b.jpg");
    text("CUB_200_2011/images.txt", "1 001.Albatross/a.jpg\n2 002.Auklet/b.jpg\n");
    text("CUB_200_2011/train_test_split.txt", "2 0\n1 1\n");
    text("CUB_200_2011/bounding_boxes.txt", "2 9.0 5.0 50.0 50.0\n1 2.0 1.0 5.0 4.0\n");

    Layouts.Split split = Layouts.birds(folder, true);

    assertThat(labels(split.train())).containsExactly("001.Albatross");
    assertCropped(split.train(), train, 2, 1, 5, 4);
    assertCropped(split.test(), test, 9, 5, 3, 3);
    assertCropped(Layouts.birds(folder, false).test(), test, 0, 0, 12, 8);
    assertThat(split.test().images().get(0).digest()).isNotEqualTo(ImageSource.of(test).digest());
  }

  @Test
  void birdsOf2010TakeTheirBoxesFromMatlabFiles() throws IOException {
    Path image = write(folder, "images/001.Albatross/a.jpg");
    text("lists/train.txt", "001.Albatross/a.jpg\n");
    text("lists/test.txt", "001.Albatross/a.jpg\n");
    assertThatThrownBy(() -> Layouts.birds(folder, true)).hasMessageContaining("a.mat");

    Struct box = Mat5.newStruct();
    Map.of("left", 3, "top", 2, "right", 7, "bottom", 5)
        .forEach((side, at) -> box.set(side, Mat5.newScalar(at)));
    Path file = text("annotations-mat/001.Albatross/a.mat", "");
    Mat5.writeToFile(
        Mat5.newMatFile().addArray("seg", Mat5.newLogical(8, 12)).addArray("bbox", box),
        file.toFile());

    assertCropped(Layouts.birds(folder, true).train(), image, 2, 1, 5, 4);
  }

  private static void assertCropped(Dataset one, Path file, int x, int y, int width, int height)
      throws IOException {
    Array expected =
        ImageSource.of(file)
            .read(image -> image.crop(x, y, width, height).pixels(height, width, 3));
    assertThat(one.size()).isOne();
    assertThat(Pictures.pixels(one.images().get(0))).isEqualTo(expected);
  }

  private static Stream<String> labels(Dataset dataset) {
    return dataset.entries().stream().map(entry -> String.valueOf(entry.label()));
  }

  private Path text(String name, String content) throws IOException {
    Files.createDirectories(FileNames.folder(folder.resolve(name)));
    return Files.writeString(folder.resolve(name), content);
  }
}
