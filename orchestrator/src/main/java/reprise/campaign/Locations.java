package reprise.campaign;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reprise.yaml.Scalars;

/**
 * Where the paths that a campaign names lead.
 *
 * @param folder where relative paths start
 * @param packed set for a campaign that was unpacked from an archive
 */
public record Locations(Path folder, @Nullable Packed packed) {
  /**
   * Where an archived campaign was launched.
   *
   * @param outside holds the files from outside {@code folder}, under their absolute paths
   * @param secrets the values of the variables that stand for what the archive leaves out
   */
  public record Packed(Path folder, Path home, Path outside, Map<String, String> secrets) {}

  public static Locations beside(Path file) {
    return new Locations(requireNonNull(file.toAbsolutePath().getParent()), null);
  }

  /** What an archive does not hold, such as linked data, is looked for where it was. */
  public Path locate(String name) {
    Path plain = Scalars.path(folder, name);
    if (packed == null) {
      return plain;
    }
    Path original =
        (name.startsWith("~/")
                ? packed.home().resolve(name.substring(2))
                : packed.folder().resolve(name))
            .normalize();
    Path unpacked =
        original.startsWith(packed.folder())
            ? folder.resolve(packed.folder().relativize(original))
            : packed.outside().resolve(Path.of("/").relativize(original));
    return Stream.of(unpacked, plain, original).filter(Files::exists).findFirst().orElse(plain);
  }
}
