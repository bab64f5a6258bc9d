package reprise.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import reprise.campaign.Campaign;
import reprise.campaign.Text;
import reprise.manifest.Recipe;
import reprise.storage.Fingerprint;
import reprise.store.ResultsDirectory;

/**
 * Finds the files that a command's arguments name, alone or after an equals sign. Those in the
 * campaign's folder are copied like inputs; the others are used where they are.
 */
final class ArgumentFiles {
  private static final Pattern DEVICES = Pattern.compile("/(dev|proc|sys)/(?!shm/).*");

  final List<Text> arguments = new ArrayList<>();

  /** The arguments with content in place of paths, for the fingerprint. */
  final List<String> meanings = new ArrayList<>();

  final List<Recipe.OutsideFile> outside = new ArrayList<>();

  private final Campaign campaign;
  private final String cellId;
  private final ResultsDirectory directory;
  private final Snapshot snapshot;
  private final Sources sources;

  ArgumentFiles(Sources sources, String cellId, Snapshot snapshot) {
    this.cellId = cellId;
    this.snapshot = snapshot;
    campaign = sources.campaign;
    directory = sources.directory;
    this.sources = sources;
  }

  void add(Text argument, Map<String, String> environment) throws IOException {
    if (argument.isSameInEveryRun()) {
      String word = argument.resolve(environment);
      for (int start : new int[] {0, word.indexOf('=') + 1}) {
        if (start < word.length()
            && addIfPath(argument, word.substring(0, start), word.substring(start))) {
          return;
        }
      }
    }
    arguments.add(argument);
    meanings.add(argument.bindEnvironment(environment).toString());
  }

  private boolean addIfPath(Text argument, String prefix, String name) throws IOException {
    Path path = campaign.locate(name);
    Path relative = Path.of(name).normalize();
    if (!relative.isAbsolute() && !relative.startsWith("..") && !name.startsWith("~/")) {
      if (Files.isRegularFile(path)) {
        snapshot.add(relative, path);
      }
      return false;
    }
    boolean mayBeWritten =
        !Files.exists(path) && path.getParent() != null && Files.isDirectory(path.getParent());
    if (DEVICES.matcher(name).matches() || !(Files.exists(path) || mayBeWritten)) {
      return false;
    }
    arguments.add(path.equals(Path.of(name)) ? argument : Text.literal(prefix + path));
    String digest =
        Files.isRegularFile(path) || mayBeWritten ? watch(path) : Recipe.OutsideFile.ABSENT;
    meanings.add(prefix + (digest.equals(Recipe.OutsideFile.ABSENT) ? name : "the file " + digest));
    return true;
  }

  /** A file that the runs write keeps the digest that it had before they first did. */
  private String watch(Path file) throws IOException {
    String mark = ResultsDirectory.WRITTEN + "/" + Fingerprint.of(cellId, file);
    String digest;
    if (Files.exists(directory.resolve(mark))) {
      digest = Files.readString(directory.resolve(mark)).strip();
    } else {
      digest =
          Files.exists(file)
              ? sources.digests.get(file, Fingerprint::sha256)
              : Recipe.OutsideFile.ABSENT;
    }
    if (!digest.equals(Recipe.OutsideFile.ABSENT)) {
      sources.noteOrigin(file, "", digest);
    }
    outside.add(new Recipe.OutsideFile(file.toString(), digest, mark));
    return digest;
  }
}
