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
  void looseImagesKeepTheirOrderAndStrayTextIsSkipped() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "Some notes");
    Dataset dataset = Dataset.read(write(folder, "b.png"), notes, write(folder, "a.png"));
    assertThat(describe(dataset)).containsExactly("b.png=null", "a.png=null");
    assertThat(dataset.skipped()).extracting(Skipped::path).containsExactly(notes.toString());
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
