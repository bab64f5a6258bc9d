package reprise.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.graph.GraphBuilder;
import reprise.graph.GraphMl;
import reprise.graph.RunGraph;
import reprise.storage.BadInputException;
import reprise.storage.Folders;
import reprise.store.CellFolder;

/** Finds existing runs: ANACIN-X's {@code run*} folders with GraphML, or Reprise's with traces. */
final class RunFolders {
  private static final String GRAPHML = "event_graph.graphml";
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");

  /** A run's number, and the file that its graph comes from. */
  record Source(int number, Path file) {
    RunGraph read() throws IOException {
      return file.endsWith(GRAPHML) ? GraphMl.read(file) : GraphBuilder.build(file);
    }
  }

  private RunFolders() {}

  /** Reprise's runs keep their numbers. Others are counted from 1, in the order of theirs. */
  static List<Source> in(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new BadInputException(
          folder
              + (Files.exists(folder)
                  ? " is a file; give the folder that holds the run* folders"
                  : ": there is no such directory"));
    }
    List<String> names =
        Folders.names(folder).stream()
            .filter(name -> name.startsWith("run") && Files.isDirectory(folder.resolve(name)))
            .sorted(Comparator.comparingInt(RunFolders::numberIn))
            .toList();
    if (names.isEmpty()) {
      throw new BadInputException(
          folder + " holds no run* folders with " + GRAPHML + " or " + CellFolder.TRACE);
    }
    boolean isGraphMl =
        names.stream().anyMatch(name -> Files.exists(folder.resolve(name).resolve(GRAPHML)));
    boolean keepsNumbers =
        !isGraphMl
            && names.stream()
                    .map(RunFolders::numberIn)
                    .filter(number -> number > 0)
                    .distinct()
                    .count()
                == names.size();
    List<Source> sources = new ArrayList<>();
    for (String name : names) {
      Path file = folder.resolve(name).resolve(isGraphMl ? GRAPHML : CellFolder.TRACE);
      if (!Files.isRegularFile(file)) {
        throw new BadInputException(
            folder.resolve(name)
                + " has no "
                + (isGraphMl ? GRAPHML : GRAPHML + " and no " + CellFolder.TRACE));
      }
      sources.add(new Source(keepsNumbers ? numberIn(name) : sources.size() + 1, file));
    }
    return sources;
  }

  private static int numberIn(String name) {
    Matcher number = NUMBER.matcher(name);
    return number.find() ? Integer.parseInt(number.group()) : 0;
  }

  static boolean areGraphMl(List<Source> sources) {
    return sources.get(0).file().endsWith(GRAPHML);
  }
}
