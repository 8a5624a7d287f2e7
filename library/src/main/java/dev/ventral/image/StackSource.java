package dev.ventral.image;

import dev.ventral.internal.image.NpyStack;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** One image of an array in a {@code .npy} file. */
record StackSource(Path path, NpyStack stack, int index) implements ImageSource {
  @Override
  public String name() {
    return FileNames.text(path) + placeInFile();
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }

  @Override
  public String placeInFile() {
    return "[" + index + "]";
  }

  @Override
  public <T> T read(Function<Image, T> use) {
    return use.apply(new Image(stack.image(index)));
  }

  @Override
  public boolean hasWideSamples() {
    return stack.isWide();
  }

  @Override
  public String digest() throws IOException {
    return stack.image(index).digest();
  }
}
