package dev.ventral.dataset;

import static dev.ventral.image.Pictures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.image.ImageSource;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListTest {
  private static final String ROWS = "z/it's.png,big dog\na/b c.png,café\n";
  private static final String CLEAN = "path,label\n" + ROWS;

  @TempDir Path folder;

  @BeforeEach
  void writeImages() throws IOException {
    write(folder, "z/it's.png");
    write(folder, "a/b c.png");
  }

  static Stream<String> lists() {
    return Stream.of(
        CLEAN,
        ROWS,
        CLEAN.strip(),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        "path,label\r\n" + ROWS,
        CLEAN.replace("\n", "\n\n,\n  \n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace('/', '\\'),
        CLEAN.replaceAll("[^,\n]+", "\" $0\""),
        Normalizer.normalize(CLEAN, Normalizer.Form.NFD),
        "My pets\n\n" + CLEAN,
        "Images,\nFile,export.csv\n" + CLEAN,
        "My pets, 2024\n" + CLEAN.replace(',', ';'),
        "Bob's pets\n" + CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        "\"z/it's.png\"  \"big dog\"\n\"a/b c.png\" café\n",
        "sep=;\n" + CLEAN.replace(',', ';'),
        " FileName ,CATEGORY\n" + ROWS,
        "Image Path,class_name\n" + ROWS,
        "photo,label\n" + ROWS,
        CLEAN.replace("dog\n", "dog\npath,label\n"),
        ",class,file\n0,big dog,z/it's.png\n1,café,./a/b c.png\n",
        "class,file,\nbig dog,z/it's.png,0\ncafé,a/b c.png,1\n",
        "0,z/it's.png,big dog\n1,a/b c.png,café\n",
        "big dog,z/it's.png\ncafé,a/b c.png\n",
        "image,path,notes,label\n17,z/it's.png,\"a, \"\"b\"\"\nc\",big dog\n18,a/b c.png,,café\n",
        "image,breed\n" + ROWS,
        "photo,diagnosis\n" + ROWS,
        "id,label\nit's,big dog\nb c,café\n",
        "Competition 7\nid;breed\nit's;big dog\nb c;café\n",
        "key,breed\nit's,big dog\nb c,café\n",
        "it's,big dog\nb c,café\n",
        "image_id,label\nit's.png,big dog\nb c.png,café\n",
        "image,label\nz\\it's,big dog\n./a/b c,café\n",
        "id,photo,age,breed\nit's,z/it's.png,3,big dog\nb c,a/b c.png,,café\n",
        ",image,café,big dog\n0,z/it's.png,0.0,1.0\n1,a/b c.png,1.0,0.0\n",
        "id;age;café;big dog;cow\nit's;30;FALSE;TRUE;FALSE\nb c;41;TRUE;FALSE;FALSE\n",
        "id,café,big dog,breed\nit's,0,1,big dog\nb c,1,0,café\n",
        "path;size;label\nz/it's.png;1,5;big dog\na/b c.png;2,5;café\n");
  }

  @ParameterizedTest
  @MethodSource("lists")
  void aListAsPeopleSaveItGivesTheSameImages(String text) throws IOException {
    Dataset dataset = read(text);
    assertThat(dataset.entries())
        .containsExactly(
            new Dataset.Entry(ImageSource.of(folder.resolve("z/it's.png")), "big dog"),
            new Dataset.Entry(ImageSource.of(folder.resolve("a/b c.png")), "café"));
    assertThat(dataset.skipped()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "path,label,class~a/b c.png,1,cat|line 1: the columns \"label\", \"class\" could each",
        "path,label~~a/b c.png,big, black|line 3: 3 cells under 2",
        "path,label,~a/b c.png,big, black,|line 2: 3 cells under 2",
        "a/b c.png,cat,train|line 1: the columns \"2\", \"3\" could each",
        "image,site,diagnosis~a/b c.png,arm,mole|\"site\", \"diagnosis\" could each hold the labels; choose one with --label-column",
        "image,site,target~a/b c.png,arm,1|\"site\", \"target\" could each",
        "image,cat,dog,split~a/b c.png,0,1,train|\"split\" or the one-hot columns \"cat\", \"dog\"",
        "id,cat,dog~b c,0,1~b c,1,0~b c,1,1|line 4: an image has one class",
        "id,cat,dog~b c,0,1~b c,1,0~b c,0,0|line 4: an image has one class",
        "id,photo,label~it's,a/b c.png,cat|\"id\", \"photo\" could each hold the images",
        "id,label~gone,cat|line 2: neither \"gone\"",
        "x,y~1,2|line 1: no column of images",
        "path,label|line 1: no images follow",
        "path,label~b.png,cat|line 2: neither \"b.png\"",
        "path,label~a/b c.png,\"cat~a/b c.png,dog|Unclosed quoted field at end of input (record starting at line 2)",
        "~|is empty"
      })
  void anAmbiguousListNamesTheLineAndTheCause(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('~', '\n')))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("list.csv", message);
  }

  @Test
  void aCellOrARowPastItsLimitIsRefused() {
    for (String rest : List.of("x".repeat((1 << 23) + 1), "x,".repeat(1_000_010) + "x")) {
      assertThatThrownBy(() -> read(CLEAN + "a/b c.png," + rest))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageMatching(".*line 4.*(1000000 fields|8388608 characters)");
    }
  }

  @Test
  void aMissingFileIsSkippedWithItsLineAndLabelsStayAligned() throws IOException {
    Dataset dataset = read("path,label\ngone.png,cat\n,cat\nz/it's.png,dog\na/b c.png,\n");
    assertThat(dataset.entries()).extracting(Dataset.Entry::label).containsExactly("dog", null);
    assertThat(dataset.skipped()).hasSize(2);
    assertThat(dataset.skipped().get(0).reason()).contains("no such file", "line 2");
  }

  @Test
  void anIdThatNamesTwoImagesIsRefusedAndOneThatNamesNoneIsSkipped() throws IOException {
    Files.writeString(folder.resolve("a/b c.xml"), "<box/>");
    for (String header : List.of("id,label", "key,breed")) {
      Dataset dataset = read(header + "\ngone,cow\nb c,cat\n");
      assertThat(dataset.classes()).containsExactly("cat");
      assertThat(dataset.skipped()).extracting(Skipped::path).containsExactly("gone");
      assertThat(dataset.skippedClasses()).containsExactly("cow");
    }

    write(folder, "test/b c.jpg");
    assertThatThrownBy(() -> read("id,label\nb c,cat\n"))
        .hasMessageContainingAll("line 2", "b c.png", "b c.jpg");
  }

  @Test
  void aNamesakeNeverStandsInForAMissingFile() throws IOException {
    assertThat(read("path,label\nz/it's.png,dog\nb c.png,cat\n").classes()).containsExactly("dog");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,label~2,1~0,0~1,1",
        ",id,has_cactus~0,2,1~1,0,0~2,1,1",
        "id_code,age,diagnosis~2,50,1~0,61,0~1,50,1",
        "id,0,1~2,0,1~0,1,0~1,0,1"
      })
  void numbersAreToldApartAsIdsAndLabels(String text) throws IOException {
    Files.createDirectory(folder.resolve("0"));
    for (String id : List.of("0", "1", "2")) {
      write(folder, "train/" + id + ".png");
    }
    assertThat(read(text.replace('~', '\n')).entries())
        .extracting(entry -> entry.image().file().orElseThrow().getFileName() + "=" + entry.label())
        .containsExactly("2.png=1", "0.png=0", "1.png=1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "path,label~a/b c.png,cat~z/it's.png,dog~Total,2",
        "image,cat,dog~,yes/no,yes/no~a/b c.png,1.00e+00,0~z/it's.png,0.00e+00,1~Total,1,1"
      })
  void rowsOfUnitsAndTotalsNameNoClass(String text) throws IOException {
    Dataset dataset = read(text.replace('~', '\n'));
    assertThat(dataset.entries()).extracting(Dataset.Entry::label).containsExactly("cat", "dog");
    assertThat(dataset.skippedClasses()).isEmpty();
  }

  @Test
  void measurementsAreNoLabels() throws IOException {
    assertThat(read("photo,score\na/b c.png,0.5\nz/it's.png,0.5\n").classes()).isEmpty();
    assertThat(read("path,width,height\na/b c.png,12,8\nz/it's.png,12,8\n").classes()).isEmpty();
  }

  @Test
  void theLabelColumnCanBeChosenOrLeftUnread() throws IOException {
    String text = "path,Body Site,label,class,cat,dog\na/b c.png,arm,x,y,0,1\n";
    Path list = Files.writeString(folder.resolve("list.csv"), text);
    Map<String, String> labels =
        Map.of("body_site", "arm", "class", "y", "3", "x", "cat, dog", "dog");
    for (String column : labels.keySet()) {
      assertThat(Dataset.read(Labeling.automatic().withLabelColumn(column), list).classes())
          .containsExactly(labels.get(column));
    }
    Labeling absent = Labeling.automatic().withLabelColumn("breed");
    assertThatThrownBy(() -> Dataset.read(absent, list))
        .hasMessageContainingAll("no column is called \"breed\"", "\"Body Site\"");
    assertThatThrownBy(() -> Dataset.read(absent, folder))
        .hasMessageContaining("no list was given");
    assertThat(Dataset.read(Labeling.none(), list).entries())
        .containsExactly(new Dataset.Entry(ImageSource.of(folder.resolve("a/b c.png")), null));
  }

  @Test
  void aSplitFileMayStartFromTheDataFolderAndTakeItsLabelsFromIt() throws IOException {
    Path list = Files.createDirectory(folder.resolve("lists")).resolve("train.txt");
    Files.writeString(list, "z/it's.png\na/b c.png\n");
    assertThat(Dataset.readList(list, folder).entries())
        .extracting(Dataset.Entry::label)
        .containsExactly("z", "a");

    Files.writeString(list, CLEAN.replace("z/", "../z/").replace("a/", "../a/"));
    assertThat(Dataset.readList(list, folder).classes()).containsExactly("big dog", "café");
  }

  @ParameterizedTest
  @ValueSource(strings = {"list.tsv", "list.txt", "list"})
  void excelsUnicodeTextIsRead(String name) throws IOException {
    String text = "\ufeff" + CLEAN.replace(',', '\t');
    Path list = Files.writeString(folder.resolve(name), text, StandardCharsets.UTF_16LE);

    assertThat(Dataset.read(list).classes()).containsExactly("big dog", "café");
  }

  @Test
  void anotherEncodingIsRefusedWithTheRemedy() throws IOException {
    Path list = Files.writeString(folder.resolve("list.csv"), CLEAN, StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Dataset.read(list)).hasMessageContaining("CSV UTF-8");
  }

  @Test
  void textIsNeverAFormulaAndNumbersStayNumbers() throws IOException {
    StringWriter text = new StringWriter();
    CsvWriter csv = new CsvWriter(text);
    csv.row("=1+1", "@a", "-a", "+a", "\t=a", "a;=b", "a,b", "-1", -0.5f, null, "plain");
    assertThat(text)
        .hasToString(
            "\"'=1+1\",\"'@a\",\"'-a\",\"'+a\",\"'\t=a\",\"a;=b\",\"a,b\",-1,-0.5,,plain\n");
  }

  @Test
  void aWrittenListReadsBackWithTheSameNames() throws IOException {
    SplittableRandom random = new SplittableRandom(5);
    for (int trial = 0; trial < 60; trial++) {
      StringWriter text = new StringWriter();
      CsvWriter csv = new CsvWriter(text);
      csv.row("path", "label");
      List<Dataset.Entry> entries = new ArrayList<>();
      for (int row = random.nextInt(4); row >= 0; row--) {
        String name = awkward(random) + ".png";
        entries.add(new Dataset.Entry(ImageSource.of(write(folder, name)), awkward(random)));
        csv.row(name, entries.get(entries.size() - 1).label());
      }
      assertThat(read(text.toString()).entries()).as("%s", text).isEqualTo(entries);
    }
  }

  private static String awkward(SplittableRandom random) {
    String letters = "=+-@'\",; \t\n#\\a1猫";
    return random
        .ints(random.nextInt(1, 6), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private Dataset read(String text) throws IOException {
    return Dataset.read(Files.writeString(folder.resolve("list.csv"), text));
  }
}
