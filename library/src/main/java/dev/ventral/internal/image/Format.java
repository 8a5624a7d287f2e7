package dev.ventral.internal.image;

import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The kinds of image file, readable or not, as their first bytes show them. */
public enum Format {
  JPEG("JPEG", true, "\\xff\\xd8\\xff"),
  PNG("PNG", true, "\\x89PNG\r\n\\x1a\n"),
  CAMERA_RAW("camera raw", false, "II\\*\0.{4}CR"),
  TIFF("TIFF", true, "II[*+]\0|MM\0[*+]"),
  BMP("BMP", true, "BM.{12}[\\x0c\\x28\\x34\\x38\\x40\\x6c\\x7c]\0\0\0"),
  GIF("GIF", true, "GIF8[79]a"),
  WEBP("WebP", true, "RIFF.{4}WEBP"),
  PNM("PNM", true, "P[1-6]\\s*+(#|\\d++\\s*+[#\\d])"),
  AVIF("AVIF", false, ".{4}ftypavi[fs]"),
  HEIC("HEIC", false, ".{4}ftyp(hei[cxms]|hev[cx]|mif1|msf1)"),
  JPEG_2000("JPEG 2000", false, "\0\0\0\\x0cjP  |\\xff\\x4f\\xff\\x51"),
  JPEG_XL("JPEG XL", false, "\0\0\0\\x0cJXL |\\xff\\x0a"),
  PHOTOSHOP("Photoshop", false, "8BPS\0");

  static final int START_BYTES = 64;

  /** Most of these begin as TIFF does, and a TIFF reader would return their thumbnail. */
  private static final Set<String> RAW_EXTENSIONS =
      Set.of("arw", "cr2", "cr3", "dng", "nef", "orf", "pef", "raf", "rw2", "srw");

  private static final Set<String> EXTENSIONS =
      Set.of(
          "jpg", "jpeg", "jpe", "jfif", "png", "tif", "tiff", "bmp", "gif", "webp", "pnm", "pbm",
          "pgm", "ppm", "avif", "heic", "heif", "jp2", "jxl", "psd", "tga", "exr", "dcm");

  private final String title;
  private final boolean readable;
  private final Pattern signature;

  Format(String title, boolean readable, String signature) {
    this.title = title;
    this.readable = readable;
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
  }

  /** Returns whether a name ends as an image's does, whether or not that kind can be read. */
  public static boolean isImageName(String name) {
    String extension = FileNames.extension(name);
    return EXTENSIONS.contains(extension) || RAW_EXTENSIONS.contains(extension);
  }

  /** Returns as much of a file as is needed to tell its format. */
  public static byte[] start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(START_BYTES);
    }
  }

  /** Returns the format of a file that starts so, or null if it is no image. */
  public static @Nullable Format of(byte[] start) {
    String text =
        new String(start, 0, Math.min(start.length, START_BYTES), StandardCharsets.ISO_8859_1);
    for (Format format : values()) {
      if (format.signature.matcher(text).lookingAt()) {
        return format;
      }
    }
    return null;
  }

  /** Returns the format, or throws the reason why a file that starts so cannot be read. */
  public static Format requireReadable(byte[] start, String name) throws IOException {
    Format format = of(start);
    if ((format == null || format == TIFF) && RAW_EXTENSIONS.contains(FileNames.extension(name))) {
      format = CAMERA_RAW;
    }
    if (start.length == 0) {
      throw new IOException("the file is empty");
    }
    if (format == null) {
      throw new IOException(
          isText(start)
              ? "it is text, not an image"
              : "it is not a JPEG, PNG, TIFF, BMP, GIF, WebP or PNM image");
    }
    if (!format.readable) {
      throw new IOException(format + " images cannot be read; convert it to JPEG or PNG");
    }
    return format;
  }

  /** Returns whether these first bytes are free of the control codes that binary files have. */
  public static boolean isText(byte[] start) {
    return IntStream.range(0, Math.min(start.length, START_BYTES))
        .noneMatch(i -> start[i] >= 0 && start[i] < '\t');
  }

  /** Returns false if the first bytes already show that samples have at most 8 bits. */
  boolean mayBeWide(byte[] start) {
    return this == TIFF || this == PNM || (this == PNG && PngPicture.isWide(start));
  }

  @Override
  public String toString() {
    return title;
  }
}
