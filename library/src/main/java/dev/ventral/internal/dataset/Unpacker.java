package dev.ventral.internal.dataset;

import dev.ventral.internal.io.FileNames;
import dev.ventral.job.Job;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks zip, tar and gzipped tar, told apart by content, into one folder and nowhere else. */
final class Unpacker {
  private static final int MAX_EXPANSION = 20;
  private static final long MIN_ALLOWANCE = 16 << 20;
  private static final int MAX_ENTRIES = 200_000;

  private final Path root;
  private final Job job;
  private final long allowance;
  private long bytes;
  private int entries;

  private Unpacker(Path root, long archiveBytes, Job job) {
    this.root = root.toAbsolutePath().normalize();
    this.job = job;
    allowance = Math.max(MIN_ALLOWANCE, MAX_EXPANSION * archiveBytes);
  }

  /** Unpacks an archive, and one inside it that is named after the {@code wanted} folder. */
  static void unpack(Path archive, String wanted, Path root, Job job) throws IOException {
    try (InputStream in = Files.newInputStream(archive)) {
      new Unpacker(root, Files.size(archive), job).unpack(in, wanted + ".tar.gz");
    }
  }

  private void unpack(InputStream in, @Nullable String innerName) throws IOException {
    ArchiveInputStream<?> archive = open(in);
    for (ArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
      job.report("unpacking", entries, -1);
      if (++entries > MAX_ENTRIES) {
        throw new IOException("it holds more than " + MAX_ENTRIES + " files, which is the limit");
      }
      Path target = inside(entry.getName());
      if (FileNames.name(target).equals(innerName)) {
        unpack(archive, null);
      } else if (isPlainFile(entry)) {
        checkSize(bytes + entry.getSize());
        Files.createDirectories(FileNames.folder(target));
        copy(archive, target);
      }
    }
  }

  private static ArchiveInputStream<?> open(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw, 1 << 16);
    in.mark(Long.BYTES);
    byte[] start = in.readNBytes(Long.BYTES);
    in.reset();
    if (ZipArchiveInputStream.matches(start, start.length)) {
      return new ZipArchiveInputStream(in, "UTF-8", true, true);
    }
    boolean gzip = GzipCompressorInputStream.matches(start, start.length);
    return new TarArchiveInputStream(gzip ? new java.util.zip.GZIPInputStream(in) : in, "UTF-8");
  }

  private Path inside(String name) throws IOException {
    Path target = root.resolve(FileNames.path(name.replace('\\', '/'))).normalize();
    if (!target.startsWith(root)) {
      throw new IOException("its entry " + name + " lies outside the target folder");
    }
    return target;
  }

  /** Links are never made, so no later entry can be led out of the folder by one. */
  private static boolean isPlainFile(ArchiveEntry entry) {
    return !entry.isDirectory()
        && !(entry instanceof TarArchiveEntry tar
            && tar.getLinkFlag() != TarArchiveEntry.LF_NORMAL
            && tar.getLinkFlag() != TarArchiveEntry.LF_OLDNORM);
  }

  private void copy(InputStream in, Path target) throws IOException {
    byte[] buffer = new byte[1 << 15];
    try (OutputStream out = Files.newOutputStream(target)) {
      for (int read; (read = in.read(buffer)) >= 0; ) {
        bytes += read;
        checkSize(bytes);
        out.write(buffer, 0, read);
      }
    }
  }

  private void checkSize(long total) throws IOException {
    if (total > allowance) {
      throw new IOException(
          "it unpacks to more than " + MAX_EXPANSION + " times its size, which is the limit");
    }
  }
}
