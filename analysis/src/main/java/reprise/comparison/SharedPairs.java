package reprise.comparison;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import reprise.files.DamagedFileException;
import reprise.files.Json;
import reprise.files.Publication;
import reprise.source.PairFindings;

/**
 * Where jobs that share the search for sources leave what they found, for the job that joins it.
 */
record SharedPairs(Path folder) {
  /** Compares one job's share of the pairs, unless an earlier job has. */
  void fill(RunPairs pairs, int part, int parts) throws IOException {
    List<ComparedRun> lacking = new ArrayList<>();
    for (ComparedRun run : pairs.share(part, parts)) {
      if (take(run).isEmpty()) {
        lacking.add(run);
      }
    }
    Map<Integer, PairFindings> found = pairs.compare(lacking, (run, details) -> {});
    for (ComparedRun run : lacking) {
      Publication.text(fileOf(run), Json.text(requireNonNull(found.get(run.number()))));
    }
  }

  Optional<PairFindings> take(ComparedRun run) throws IOException {
    try {
      return Optional.of(Json.read(fileOf(run), PairFindings.class, PairFindings.FORMAT));
    } catch (NoSuchFileException | DamagedFileException e) {
      return Optional.empty();
    }
  }

  private Path fileOf(ComparedRun run) {
    return folder.resolve("pairs." + run.number());
  }
}
