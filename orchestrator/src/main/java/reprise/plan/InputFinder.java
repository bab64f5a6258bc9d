package reprise.plan;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.campaign.Campaign;
import reprise.directory.ResultsDirectory;
import reprise.files.BadInputException;
import reprise.yaml.Globs;

/** Finds the files that an entry of {@code inputs} means, and where each goes in a run's folder. */
final class InputFinder {
  private static final int MOST_FILES = 100_000;
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

  private final Campaign campaign;

  InputFinder(Campaign campaign) {
    this.campaign = campaign;
  }

  /**
   * Sources by their place. What lies outside the campaign's folder goes to the top of the run's.
   */
  Map<Path, Path> find(String entry) throws IOException {
    Path given = campaign.locate(entry);
    Map<Path, Path> found = new TreeMap<>();
    for (Path match : Files.exists(given) ? List.of(given) : matches(entry)) {
      Path source = match.normalize();
      Path base =
          source.startsWith(campaign.folder().normalize())
              ? campaign.folder().normalize()
              : source.getParent();
      for (Path file : walk(match, Integer.MAX_VALUE)) {
        // Changing the number of runs must not change what `inputs: [.]` stands for.
        if (file.equals(given) || !isCampaignFile(file)) {
          found.put(requireNonNullElse(base, source).relativize(file.normalize()), file);
        }
      }
    }
    return found;
  }

  private boolean isCampaignFile(Path file) throws IOException {
    return Files.exists(campaign.source().file())
        && Files.isSameFile(file, campaign.source().file());
  }

  private List<Path> matches(String entry) throws IOException {
    Matcher wildcard = GLOB.matcher(entry);
    if (!wildcard.find()) {
      throw new BadInputException("the input " + campaign.locate(entry) + " does not exist");
    }
    int split = entry.lastIndexOf('/', wildcard.start()) + 1;
    Path base = campaign.locate(entry.substring(0, split));
    String glob = entry.substring(split).replaceFirst("/+$", "");
    PathMatcher matcher = Globs.compile(glob);
    int depth = glob.contains("**") ? Integer.MAX_VALUE : Path.of(glob).getNameCount();
    List<Path> matches =
        Files.isDirectory(base)
            ? walk(base, depth).stream()
                .filter(path -> !path.equals(base) && matcher.matches(base.relativize(path)))
                .toList()
            : List.of();
    if (matches.isEmpty()) {
      throw new BadInputException("no file matches '" + entry + "' in " + campaign.folder());
    }
    return matches;
  }

  /** Follows links, and leaves out results directories and the folders that hold only those. */
  private static List<Path> walk(Path start, int depth) throws IOException {
    List<Path> paths = new ArrayList<>();
    Files.walkFileTree(
        start,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        depth,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            return ResultsDirectory.holdsOnlyResults(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : visitFile(folder, attributes);
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() || attributes.isDirectory()) {
              paths.add(file);
            }
            if (paths.size() > MOST_FILES) {
              throw new BadInputException(
                  start + " holds more than the limit of " + MOST_FILES + " files");
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return paths;
  }
}
