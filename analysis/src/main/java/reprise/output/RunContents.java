package reprise.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import reprise.files.Fingerprint;
import reprise.parallel.Memo;
import reprise.stamp.Circumstances;

/** A run's results one by one, for those who keep only some of them, or only their digests. */
public final class RunContents {
  private final Path folder;
  private final Optional<OutputIndex> index;
  private final Map<String, ResultPair.Side> files;
  private final Map<String, PrintedOutput> streams = new TreeMap<>();
  private final Optional<FilesElsewhere> elsewhere;
  private final Set<String> names = new TreeSet<>();
  private final Memo<String, String> digests = new Memo<>();

  public RunContents(RunOutput run) throws IOException {
    folder = run.folder();
    index = OutputIndex.read(folder);
    files = run.ownFilesByGeneralName();
    for (String stream : List.of(RunOutput.STDOUT, RunOutput.STDERR)) {
      streams.put(stream, PrintedOutput.of(stream, run, index));
    }
    names.addAll(streams.keySet());
    names.addAll(files.keySet());
    elsewhere = index.map(known -> new FilesElsewhere(known, Circumstances.UNKNOWN));
    elsewhere.ifPresent(known -> names.addAll(known.written()));
  }

  public Set<String> names() {
    return names;
  }

  /** Empty where none would be the same in every equal run. */
  public String digestOf(String name) throws IOException {
    return digests.get(
        name,
        unused -> {
          PrintedOutput stream = streams.get(name);
          if (stream != null) {
            return digestOf(stream);
          }
          String digest = files.getOrDefault(name, ResultPair.Side.MISSING).sha256();
          return digest != null ? digest : elsewhere.map(known -> known.digestOf(name)).orElse("");
        });
  }

  /** The order in which the launcher has mixed several ranks' lines must not show in it. */
  private static String digestOf(PrintedOutput stream) throws IOException {
    if (stream.byPrinter().isEmpty()) {
      return stream.hasOnePrinter() || Files.size(stream.log()) == 0
          ? Fingerprint.sha256(stream.log())
          : "";
    }
    Map<String, String> byPrinter = new TreeMap<>();
    for (Map.Entry<String, Path> printer : stream.byPrinter().get().entrySet()) {
      if (Files.size(printer.getValue()) > 0) {
        byPrinter.put(printer.getKey(), Fingerprint.sha256(printer.getValue()));
      }
    }
    return byPrinter.size() > 1
        ? Fingerprint.sha256(byPrinter.toString())
        : byPrinter.values().stream().findAny().orElse(Fingerprint.sha256(""));
  }

  /** Those in the run's folder that hold a result. None if it was not kept. */
  public List<Path> filesOf(String name) {
    PrintedOutput stream = streams.get(name);
    if (stream == null) {
      return Stream.ofNullable(files.getOrDefault(name, ResultPair.Side.MISSING).file()).toList();
    }
    List<Path> parts = new ArrayList<>(List.of(stream.log()));
    stream.byPrinter().ifPresent(printers -> parts.addAll(printers.values()));
    return parts.stream().distinct().toList();
  }

  /**
   * Makes a folder of links that can be compared like the run's own, but in these results alone.
   */
  public void linkInto(Path target, Set<String> wanted) throws IOException {
    Files.createDirectories(target);
    for (String name : wanted) {
      for (Path file : filesOf(name)) {
        Path link = target.resolve(folder.relativize(file));
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, file);
      }
    }
    if (index.isPresent()) {
      index.get().writeWithoutFiles(target);
    }
  }
}
