package dev.ventral.internal.dataset;

import static dev.ventral.internal.io.Programs.names;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.ventral.dataset.Benchmarks;
import dev.ventral.job.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DownloaderTest {
  private static final byte[] PICTURE = "a picture".getBytes(UTF_8);

  @TempDir Path folder;
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void unpacksTheArchiveInsideAZipAfterARedirect() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("__MACOSX/outer/._set.tar.gz"));
      zip.putNextEntry(new ZipEntry("outer/set.tar.gz"));
      zip.write(gzip(tar("set/ant/1.jpg", PICTURE)));
      zip.putNextEntry(new ZipEntry("outer/notes.txt"));
    }
    serve("/moved", bytes.toByteArray(), bytes.size());
    server.createContext(
        "/set.tar.gz",
        exchange -> {
          exchange.getResponseHeaders().add("Location", "/moved");
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        });

    install(archive(bytes.toByteArray()));

    assertThat(names(target())).containsExactly("set");
    assertThat(target().resolve("set/ant/1.jpg")).hasBinaryContent(PICTURE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"web page", "empty", "cut", "MD5", "4 GB", "404"})
  void aBadDownloadLeavesNothingAndSaysHowToSupplyACopy(String fault) throws IOException {
    byte[] whole = tar("set/1.jpg", PICTURE);
    switch (fault) {
      case "web page" -> serve("/set.tar.gz", "\n<!DOCTYPE html>".getBytes(UTF_8), 0);
      case "empty" -> serve("/set.tar.gz", new byte[0], 0);
      case "cut" -> serve("/set.tar.gz", Arrays.copyOf(whole, 100), whole.length);
      case "MD5" -> serve("/set.tar.gz", tar("set/2.jpg", PICTURE), 0);
      case "4 GB" -> serve("/set.tar.gz", whole, 5L << 30);
      default -> {}
    }
    assertThatThrownBy(() -> install(archive(whole)))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(fault, "by hand", target().resolve("set.tar.gz").toString());
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCopySuppliedByHandIsVerifiedUsedAndKept() throws IOException {
    byte[] plainTar = tar("set/1.jpg", PICTURE);
    Path copy = Files.write(Files.createDirectory(target()).resolve("set.tar.gz"), PICTURE);
    assertThatThrownBy(() -> install(archive(plainTar))).hasMessageContaining("MD5");

    Files.write(copy, plainTar);
    install(archive(plainTar));

    assertThat(names(target())).containsExactly("set", "set.tar.gz");
    assertThat(target().resolve("set/1.jpg")).hasBinaryContent(PICTURE);
  }

  @Test
  void nothingIsWrittenOutsideTheFolder() throws IOException {
    for (String name : List.of("../../../escaped", folder.resolve("escaped").toString())) {
      byte[] content = tar(name, PICTURE);
      serve("/set.tar.gz", content, 0);
      assertThatThrownBy(() -> install(archive(content))).hasMessageContaining("outside");
      assertThat(folder).isEmptyDirectory();
      server.removeContext("/set.tar.gz");
    }
  }

  @Test
  void linksAreNotMade() throws IOException {
    TarArchiveEntry link = new TarArchiveEntry("set/out", TarArchiveEntry.LF_SYMLINK);
    link.setLinkName(folder.toString());
    byte[] content = tar("set/out/1.jpg", PICTURE, link);
    serve("/set.tar.gz", content, 0);

    install(archive(content));

    assertThat(names(folder)).containsExactly("target");
    assertThat(Files.isSymbolicLink(target().resolve("set/out"))).isFalse();
  }

  @Test
  void anArchiveThatExpandsTooFarIsRefused() throws IOException {
    byte[] bomb = gzip(tar("set/zeros", new byte[17 << 20]));
    serve("/set.tar.gz", bomb, 0);
    assertThatThrownBy(() -> install(archive(bomb))).hasMessageContaining("20 times its size");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anArchiveOfTooManyEntriesIsRefused() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int entry = 0; entry <= 200_000; entry++) {
        zip.putNextEntry(new ZipEntry("set/" + entry + "/"));
      }
    }
    serve("/set.tar.gz", bytes.toByteArray(), 0);
    assertThatThrownBy(() -> install(archive(bytes.toByteArray())))
        .hasMessageContaining("more than 200000 files");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anUnknownNameListsTheKnown() {
    assertThatThrownBy(() -> Benchmarks.download("imagenet", target(), Job.defaults()))
        .hasMessageContaining("caltech101, caltech256, cub2011, pets");
  }

  private Path target() {
    return folder.resolve("target");
  }

  private void install(Archive archive) throws IOException {
    Downloader.install(List.of(archive), target(), Job.defaults());
  }

  private Archive archive(byte[] content) {
    URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/set.tar.gz");
    return new Archive(address, DigestUtils.md5Hex(content), "set");
  }

  /** A promised length of 0 sends the body in chunks. */
  private void serve(String path, byte[] body, long promised) {
    server.createContext(
        path,
        exchange -> {
          exchange.sendResponseHeaders(200, promised);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(body);
            out.flush();
          }
        });
  }

  private static byte[] tar(String name, byte[] content, TarArchiveEntry... before)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      for (TarArchiveEntry entry : before) {
        tar.putArchiveEntry(entry);
        tar.closeArchiveEntry();
      }
      TarArchiveEntry entry = new TarArchiveEntry(name, true);
      entry.setSize(content.length);
      tar.putArchiveEntry(entry);
      tar.write(content);
      tar.closeArchiveEntry();
    }
    return bytes.toByteArray();
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
