package dev.ventral.dataset;

import static dev.ventral.image.Pictures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.image.Image;
import dev.ventral.internal.io.Programs;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class FolderTest {
  @TempDir Path folder;

  /** Reads a folder and a list, and prints each image's label, name and width as UTF-8. */
  static final class Lister {
    private Lister() {}

    public static void main(String[] inputs) throws IOException {
      for (Dataset.Entry entry : Dataset.read(Path.of(inputs[0]), Path.of(inputs[1])).entries()) {
        String line =
            entry.label() + " " + entry.image().name() + " " + entry.image().read(Image::width);
        System.out.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8));
      }
      System.out.flush();
    }
  }

  @Test
  void clutterNeverBecomesAnImageOrAClass() throws IOException {
    for (String name :
        List.of(
            "cat/b.JPG",
            "cat/deep/er/a, 1.png",
            "cat/no extension",
            "big dog/x.txt",
            "loose.png",
            "cat/._b.JPG",
            ".git/a.png",
            "cat/.ipynb_checkpoints/b.png",
            "__MACOSX/cat/b.png",
            "cat/Thumbs.db",
            "@eaDir/a.png")) {
      write(folder, name);
    }
    Files.writeString(folder.resolve("cat/notes.txt"), "P1 is the first cat");
    Files.writeString(Files.createDirectory(folder.resolve("docs")).resolve("README"), "Cats");

    Dataset dataset = Dataset.read(folder);

    assertThat(describe(dataset))
        .containsExactly(
            "big dog/x.txt=big dog",
            "cat/b.JPG=cat",
            "cat/deep/er/a, 1.png=cat",
            "cat/no extension=cat",
            "loose.png=null");
    assertThat(dataset.classes()).containsExactly("big dog", "cat");
    assertThat(dataset.skipped()).isEmpty();
  }

  @Test
  void linksAreFollowedAndLoopsDoubleNothing() throws IOException {
    write(folder, "data/cat/a.png");
    write(folder, "data/dog/b.png");
    write(folder, "elsewhere/c.png");
    write(folder, "unrelated/d.png");
    Map.of(
            "alias",
            "cat",
            "bird",
            "../elsewhere",
            "cat/self",
            ".",
            "cat/root",
            "..",
            "cat/above",
            "../..",
            "cat/across",
            "../dog",
            "dog/across",
            "../cat",
            "dog/e.png",
            "../../unrelated/d.png",
            "dog/knot.png",
            "knot.png")
        .forEach((link, target) -> link(folder.resolve("data").resolve(link), target));

    Dataset dataset = Dataset.read(folder.resolve("data"));

    assertThat(describe(dataset))
        .containsExactly(
            "data/bird/c.png=bird",
            "data/cat/a.png=cat",
            "data/dog/b.png=dog",
            "data/dog/e.png=dog");
    assertThat(dataset.skipped())
        .extracting(Skipped::reason)
        .containsExactly("the link leads nowhere");
  }

  @Test
  void unreadableFilesAreNamedWithTheirReasons() throws Exception {
    byte[] whole = Files.readAllBytes(write(folder, "cat/whole.png"));
    Files.write(folder.resolve("cat/cut.png"), Arrays.copyOf(whole, 100));
    Files.createFile(folder.resolve("cat/empty.jpg"));
    Files.writeString(folder.resolve("cat/page.jpg"), "<html>");
    Files.writeString(folder.resolve("cat/phone"), "\0\0\0\30ftypheic");
    Programs.run(new ProcessBuilder("mkfifo", folder.resolve("cat/pipe.jpg").toString()));

    Dataset dataset = Dataset.read(folder).verified(Job.defaults());

    assertThat(describe(dataset)).containsExactly("cat/whole.png=cat");
    assertThat(dataset.skipped().stream().map(file -> inside(file.path()) + ": " + file.reason()))
        .containsExactly(
            "cat/empty.jpg: the file is empty",
            "cat/page.jpg: it is text, not an image",
            "cat/phone: HEIC images cannot be read; convert it to JPEG or PNG",
            "cat/pipe.jpg: it is a folder, a pipe or a device, not a file",
            "cat/cut.png: the PNG file is cut short");
  }

  @Test
  void looseImagesKeepTheirOrderAndOtherBinaryFilesAreSkipped() throws IOException {
    Path other = Files.write(folder.resolve("other.bin"), new byte[] {1, 0, 2});
    Dataset dataset = Dataset.read(write(folder, "b.png"), other, write(folder, "a.png"));
    assertThat(describe(dataset)).containsExactly("b.png=null", "a.png=null");
    assertThat(dataset.skipped()).extracting(Skipped::path).containsExactly(other.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"notes.txt", "notes.json", "notes"})
  void textThatIsNoListIsAnError(String name) throws IOException {
    Path notes = Files.writeString(folder.resolve(name), "Some notes");
    assertThatThrownBy(() -> Dataset.read(write(folder, "a.png"), notes))
        .hasMessageContainingAll(name, "no column of images");
  }

  @ParameterizedTest
  @CsvSource({
    "train/cat/1 train/cat/2 train/dog/1 test/cat/1 test/dog/1, train",
    "lernen/a/1 lernen/b/1 lernen/c/1 probe/A/1 probe/B/1 rest/1, lernen",
    "seg_a/seg_a/cat/1 seg_a/seg_a/dog/1 seg_a/seg_a/dog/2 seg_b/seg_b/cat/1 seg_b/seg_b/dog/1, seg_a/seg_a",
    "train/cat/1 train/dog/1 test/1, train",
    "train/cat/1 train/dog/1 test/unknown/1, train"
  })
  void splitsAreToldFromClassesByTheirShape(String images, String toGive) throws IOException {
    writeAll(images);
    assertThatThrownBy(() -> Dataset.read(folder))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("such as " + folder.resolve(toGive) + ",", "--label-level 1");
    assertThat(Dataset.read(Labeling.none(), folder).size()).isEqualTo(images.split(" ").length);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "train/1 train/2 test/1",
        "train/steam/1 train/diesel/1 test/maths/1 test/driving/1",
        "train/images/1 test/images/1",
        "train/steam/1 train/diesel/1 test/1 test/2",
        "train/1 train/2 train/3 train/a/1 train/b/1 test/1 test/2 test/3 test/a/1 test/b/1"
      })
  void classesMayHaveAnyNamesAndSubfoldersOfTheirOwn(String images) throws IOException {
    writeAll(images);
    assertThat(Dataset.read(folder).classes()).containsExactly("test", "train");
  }

  @Test
  void theLevelOfTheClassesCanBeChosen() throws IOException {
    writeAll("cat/day/1 cat/night/1 dog/day/1 dog/night/1");
    assertThat(Dataset.read(Labeling.automatic().withLabelLevel(1), folder).classes())
        .containsExactly("cat", "dog");
    assertThat(Dataset.read(Labeling.automatic().withLabelLevel(2), folder).classes())
        .containsExactly("day", "night");
  }

  @Test
  void aListThatSortsOneSubfolderShowsThatItIsNoClass() throws IOException {
    writeAll("first/a first/b second/c");
    Path list = Files.writeString(folder.resolve("labels.csv"), "id,label\na,cat\nb,dog\n");
    assertThatThrownBy(() -> Dataset.read(folder)).hasMessageContaining("give the list " + list);

    Files.writeString(list, "id,label\na,0\nb,0\nc,1\n");
    assertThat(Dataset.read(folder).classes()).containsExactly("first", "second");
  }

  @Test
  void aClassWhoseEveryFileIsSkippedIsNamed() throws IOException {
    byte[] whole = Files.readAllBytes(write(folder, "cat/whole.png"));
    Files.createFile(folder.resolve("cat/empty.png"));
    Files.createFile(Files.createDirectory(folder.resolve("dog")).resolve("empty.png"));
    Files.write(write(folder, "cow/cut.png"), Arrays.copyOf(whole, 100));
    link(folder.resolve("hen"), "unplugged/hen");

    Dataset dataset = Dataset.read(folder);

    assertThat(dataset.skippedClasses()).containsExactly("dog", "hen");
    assertThat(dataset.verified(Job.defaults()).skippedClasses())
        .containsExactly("cow", "dog", "hen");
  }

  @Test
  void aMissingOrEmptyInputIsAnError() {
    assertThatThrownBy(() -> Dataset.read(folder.resolve("absent")))
        .isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> Dataset.read(folder)).hasMessageContaining("no images in " + folder);
  }

  @Test
  void namesInAnyScriptWorkInAnAsciiLocale() throws Exception {
    write(folder, "data/犬/100% é+.png");
    write(folder, "data/猫/ж.png");
    Files.writeString(folder.resolve("list.csv"), "path,label\ndata/猫/ж.png,кот\n");
    ProcessBuilder child =
        new ProcessBuilder(Programs.java("64m", Lister.class, "data", "list.csv"));
    child.directory(folder.toFile()).environment().putAll(Map.of("LANG", "C", "LC_ALL", "C"));

    assertThat(Programs.run(child).lines())
        .containsExactly("犬 data/犬/100% é+.png 12", "猫 data/猫/ж.png 12", "кот data/猫/ж.png 12");
  }

  private void writeAll(String images) throws IOException {
    for (String name : images.split(" ", -1)) {
      write(folder, name + ".png");
    }
  }

  private List<String> describe(Dataset dataset) {
    return dataset.entries().stream().map(e -> inside(e.image().name()) + "=" + e.label()).toList();
  }

  private String inside(String name) {
    return name.substring(folder.toString().length() + 1);
  }

  private static void link(Path link, String target) {
    try {
      Files.createSymbolicLink(link, Path.of(target));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
