package reprise.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import reprise.files.BlockFormat;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;
import reprise.files.Publication;
import reprise.kernel.Kernel;
import reprise.kernel.SliceDistances;
import reprise.slice.SlicedRuns;

/**
 * Where jobs that share a cell's kernel stage leave each slice's distances, for the job that joins
 * them.
 */
record SharedSlices(Path folder) {
  private static final BlockFormat FORMAT = new BlockFormat("RPRSLICE", 1);

  /** Measures every {@code parts}-th slice from number {@code part}, unless an earlier job has. */
  void fill(List<ComparedRun> runs, ComparisonSettings settings, int part, int parts)
      throws IOException {
    SlicedRuns sliced = ChosenRuns.of(runs, settings).sliced();
    if (sliced == null) {
      return;
    }
    List<Kernel> kernels = settings.analysis().kernelsOrDefault();
    List<Integer> needed = PackedSlices.neededIn(sliced.layout(), settings.analysis());
    List<Integer> own =
        lackingAmong(
            IntStream.range(0, needed.size())
                .filter(at -> at % parts == part)
                .mapToObj(needed::get)
                .toList(),
            kernels);
    var slices = new PackedSlices(sliced, own, kernels);
    for (int index : own) {
      if (!slices.isWorthShowing(index)) {
        Publication.text(markOfIdle(index), "");
        continue;
      }
      for (Kernel kernel : kernels) {
        var block = new ByteWriter();
        DistanceFile.write(block, slices.measure(kernel, index));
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

  List<Integer> lackingAmong(List<Integer> indices, List<Kernel> kernels) {
    return indices.stream()
        .filter(
            index ->
                !isIdle(index)
                    && !kernels.stream().allMatch(kernel -> Files.exists(fileOf(kernel, index))))
        .toList();
  }

  /** Whether a job has found the slice not worth showing. */
  boolean isIdle(int index) {
    return Files.exists(markOfIdle(index));
  }

  private Path markOfIdle(int index) {
    return folder.resolve("idle." + index);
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
