package reprise.comparison;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import reprise.kernel.Kernel;
import reprise.kernel.SliceDistances;
import reprise.storage.BlockFormat;
import reprise.storage.ByteWriter;
import reprise.storage.DamagedFileException;
import reprise.storage.Publication;

/**
 * Where jobs that share a cell's kernel stage leave each slice's distances, for the job that joins
 * them.
 */
public record SliceShelf(Path folder) {
  private static final BlockFormat FORMAT = new BlockFormat("RPRSLICE", 1);

  /** Measures every {@code parts}-th slice from number {@code part}, unless an earlier job has. */
  public void fill(List<ComparedRun> runs, ComparisonSettings settings, int part, int parts)
      throws IOException {
    LoadedRuns loaded = LoadedRuns.of(runs, settings);
    int task = 0;
    for (Kernel kernel : settings.analysis().kernelsOrDefault()) {
      for (int index : loaded.slices()) {
        if (task++ % parts == part && !Files.exists(fileOf(kernel, index))) {
          var block = new ByteWriter();
          DistanceFile.write(
              block, SliceDistances.compute(requireNonNull(loaded.sliced()), index, kernel));
          Publication.file(
              fileOf(kernel, index),
              draft -> {
                try (BlockFormat.Output out = FORMAT.create(draft)) {
                  out.append(block);
                }
              });
        }
      }
    }
  }

  Optional<SliceDistances> take(Kernel kernel, int index) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(fileOf(kernel, index))) {
      return Optional.of(DistanceFile.readDistances(in.next()));
    } catch (NoSuchFileException | DamagedFileException e) {
      return Optional.empty();
    }
  }

  private Path fileOf(Kernel kernel, int index) {
    return folder.resolve(kernel.id() + "." + index);
  }
}
