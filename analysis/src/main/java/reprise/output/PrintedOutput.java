package reprise.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import reprise.factor.FactorRecord;
import reprise.output.ResultPair.Lines;
import reprise.output.ResultPair.Side;

/**
 * One stream of a run: its log, and what each printer has put into that.
 *
 * @param byPrinter by a rank's number or {@code script}; empty if only the log is known
 * @param isScriptInOrder whether the order of the script's own lines is meant
 */
record PrintedOutput(
    String stream,
    Path log,
    boolean hasOnePrinter,
    Optional<Map<String, Path>> byPrinter,
    boolean isScriptInOrder) {
  private static final String SCRIPT = "script";
  private static final Path NOTHING = Path.of("/dev/null");

  static PrintedOutput of(String stream, RunOutput run, Optional<OutputIndex> index)
      throws IOException {
    Path log = run.folder().resolve(stream + ".log");
    Optional<Map<String, Path>> byPrinter =
        switch (index.map(known -> known.of("printed").get(stream)).orElse("")) {
          case "by-rank-0" -> Optional.of(Map.of("0", log));
          case "apart" -> Optional.of(copiesIn(run.folder().resolve("printed"), stream + "."));
          default -> Optional.empty();
        };
    // A script may take the lines of several ranks from its launcher. And the commands of a
    // pipeline run at once, and share standard error.
    boolean isScriptInOrder =
        stream.equals(RunOutput.STDOUT)
            ? index.filter(known -> !known.hasOnePrinter("taken")).isEmpty()
            : byPrinter.filter(printers -> printers.containsKey(SCRIPT)).isPresent()
                && FactorRecord.read(run.folder())
                    .filter(FactorRecord::hasOneWriterOfErrors)
                    .isPresent();
    return new PrintedOutput(stream, log, run.hasOnePrinter(), byPrinter, isScriptInOrder);
  }

  private static Map<String, Path> copiesIn(Path folder, String prefix) throws IOException {
    Map<String, Path> copies = new HashMap<>();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          String name = file.getFileName().toString();
          if (name.startsWith(prefix)) {
            copies.put(name.substring(prefix.length()), file);
          }
        }
      }
    }
    return copies;
  }

  /**
   * Rank by rank, and the script last. Where other ranks have printed, as on another number of
   * processes, what counts is all that they print, in the order of the ranks.
   */
  List<ResultPair> pairedWith(PrintedOutput other, JoinedFiles joined) throws IOException {
    boolean isStdout = stream.equals(RunOutput.STDOUT);
    if (byPrinter.isEmpty() || other.byPrinter.isEmpty()) {
      var lines = new Lines(isStdout && hasOnePrinter && other.hasOnePrinter, true);
      return List.of(pair(log, other.log, lines));
    }
    SortedMap<String, Path> inOne = ofRanks(byPrinter.get());
    SortedMap<String, Path> inOther = ofRanks(other.byPrinter.get());
    List<ResultPair> pairs = new ArrayList<>();
    if (inOne.keySet().equals(inOther.keySet())) {
      inOne.forEach(
          (rank, file) ->
              pairs.add(pair(file, inOther.getOrDefault(rank, NOTHING), Lines.OF_ONE_WRITER)));
    } else {
      pairs.add(
          pair(
              joined.of(List.copyOf(inOne.values())),
              joined.of(List.copyOf(inOther.values())),
              Lines.OF_ONE_WRITER));
    }
    pairs.add(
        pair(
            byPrinter.get().getOrDefault(SCRIPT, NOTHING),
            other.byPrinter.get().getOrDefault(SCRIPT, NOTHING),
            new Lines(isScriptInOrder && other.isScriptInOrder, false)));
    return pairs;
  }

  private static SortedMap<String, Path> ofRanks(Map<String, Path> printers) {
    SortedMap<String, Path> ranks =
        new TreeMap<>(
            Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
    ranks.putAll(printers);
    ranks.remove(SCRIPT);
    return ranks;
  }

  private ResultPair pair(Path one, Path other, Lines lines) {
    return new ResultPair(stream, Side.of(one), Side.of(other), lines);
  }
}
