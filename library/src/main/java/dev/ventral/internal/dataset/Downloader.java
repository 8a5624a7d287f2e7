package dev.ventral.internal.dataset;

import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.Staging;
import dev.ventral.job.Job;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;

/** Fetches, verifies and unpacks archives. Nothing appears until all of them are whole. */
public final class Downloader {
  private static final long MAX_BYTES = 4L << 30;
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MAX_REDIRECTS = 10;

  private Downloader() {}

  /**
   * Puts each archive's folder into {@code folder}, unless it is there already. A copy of an
   * archive in that folder is used instead of its address, and is left there.
   */
  public static void install(List<Archive> archives, Path folder, Job job) throws IOException {
    List<Archive> missing = new ArrayList<>();
    for (Archive archive : archives) {
      Path target = folder.resolve(archive.folder());
      if (!Files.isDirectory(target) || PathUtils.isEmptyDirectory(target)) {
        missing.add(archive);
      } else {
        System.getLogger(Downloader.class.getName())
            .log(
                System.Logger.Level.WARNING,
                FileNames.text(target) + " exists and is kept; delete it to fetch it again");
      }
    }
    if (missing.isEmpty()) {
      return;
    }
    try (Staging staging = Staging.beside(folder.resolve("download"))) {
      Path unpacked = staging.resolve("unpacked");
      for (Archive archive : missing) {
        Path file = obtain(archive, folder, staging, job);
        try {
          Unpacker.unpack(file, archive.folder(), unpacked, job);
          if (!Files.isDirectory(unpacked.resolve(archive.folder()))) {
            throw new IOException("it has no folder " + archive.folder());
          }
        } catch (IOException e) {
          throw new IOException(
              "cannot unpack %s: %s".formatted(archive.name(), Failures.reason(e)), e);
        }
      }
      for (Archive archive : missing) {
        Files.move(
            unpacked.resolve(archive.folder()),
            folder.resolve(archive.folder()),
            StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private static Path obtain(Archive archive, Path folder, Staging staging, Job job)
      throws IOException {
    Path byHand = folder.resolve(archive.name());
    boolean supplied = Files.isRegularFile(byHand);
    Path file = supplied ? byHand : staging.resolve(archive.name());
    try {
      if (!supplied) {
        fetch(archive, file, job);
      }
      verify(file, archive.md5());
      return file;
    } catch (IOException e) {
      throw new IOException(
          "cannot %s: %s. To supply a copy by hand, save %s as %s and run this again"
              .formatted(
                  supplied ? "use " + FileNames.text(byHand) : "download " + archive.name(),
                  e instanceof java.net.UnknownHostException
                      ? "the server's name was not found"
                      : Failures.reason(e),
                  archive.address(),
                  FileNames.text(byHand)),
          e);
    }
  }

  private static void fetch(Archive archive, Path file, Job job) throws IOException {
    HttpURLConnection connection = connect(archive.address());
    long promised = connection.getContentLengthLong();
    long received = 0;
    byte[] buffer = new byte[1 << 20];
    try (InputStream in = connection.getInputStream();
        OutputStream out = Files.newOutputStream(file)) {
      while (Math.max(promised, received) <= MAX_BYTES) {
        job.report("downloading " + archive.name(), received, promised);
        int read;
        try {
          read = in.readNBytes(buffer, 0, buffer.length);
        } catch (IOException e) {
          throw new IOException("it was cut short (" + Failures.reason(e) + ")", e);
        }
        if (read == 0) {
          if (received < promised) {
            throw new IOException("it was cut at %d of %d bytes".formatted(received, promised));
          }
          return;
        }
        out.write(buffer, 0, read);
        received += read;
      }
      throw new IOException("it is larger than 4 GB, which is the limit");
    } finally {
      connection.disconnect();
    }
  }

  /** Follows redirects itself, because the JDK stops at one from HTTP to HTTPS. */
  private static HttpURLConnection connect(URI start) throws IOException {
    URI address = start;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
      if (!(address.toURL().openConnection() instanceof HttpURLConnection connection)) {
        throw new IOException("the server led to " + address + ", which is not a web address");
      }
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setRequestProperty("User-Agent", "Ventral");
      connection.setRequestProperty("Accept", "*/*");
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK) {
        return connection;
      }
      String location = connection.getHeaderField("Location");
      connection.disconnect();
      if (status / 100 != 3 || location == null) {
        throw new IOException("the server answered with status " + status);
      }
      URI next = address.resolve(location.replace(" ", "%20"));
      if (isEncrypted(address) && !isEncrypted(next)) {
        throw new IOException(
            "the server redirects from HTTPS to " + next + ", which is not secure");
      }
      address = next;
    }
    throw new IOException("the server redirects without end");
  }

  private static boolean isEncrypted(URI address) {
    return "https".equalsIgnoreCase(address.getScheme());
  }

  private static void verify(Path file, String md5) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      in.mark(64);
      String start = new String(in.readNBytes(64), StandardCharsets.UTF_8);
      in.reset();
      if (start.isEmpty()) {
        throw new IOException("it is empty");
      }
      if (start.strip().startsWith("<")) {
        throw new IOException("it is a web page, not an archive");
      }
      String found = DigestUtils.md5Hex(in);
      if (!found.equals(md5)) {
        throw new IOException(
            "it is cut short or altered: its MD5 is %s, not %s".formatted(found, md5));
      }
    }
  }
}
