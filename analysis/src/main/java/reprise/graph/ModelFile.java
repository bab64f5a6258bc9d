package reprise.graph;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reprise.files.BlockFormat;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.Compression;
import reprise.files.Publication;
import reprise.model.ModelBlocks;
import reprise.model.Position;
import reprise.model.RankProcess;
import reprise.model.RunModel;
import reprise.parallel.Parallel;
import reprise.profile.ProfileTotals;

/**
 * A stored run. Its blocks are a head, then the digests, those of its call paths, the profile and
 * the graph, which all follow from the model, and then the model, unless the run came as GraphML.
 */
public final class ModelFile {
  private static final BlockFormat FORMAT = new BlockFormat("RPRMODEL", 3);
  private static final int EXECUTION = 0;
  private static final int PATHS = 1;
  private static final int PROFILE = 2;
  private static final int GRAPH = 3;
  private static final int MODEL = 4;

  private ModelFile() {}

  public static boolean isAt(Path file) throws IOException {
    return Files.isRegularFile(file) && FORMAT.isFormatOf(file);
  }

  static void publish(Path file, RunGraph run, @Nullable RunModel model) throws IOException {
    var profile = new ByteWriter();
    if (run.profile() != null) {
      run.profile().writeTo(profile);
    }
    List<ByteWriter> blocks = new ArrayList<>();
    for (ByteWriter content :
        List.of(
            GraphBlocks.encode(run.execution()),
            run.paths().encode(),
            profile,
            GraphBlocks.encode(run.graph()))) {
      var block = new ByteWriter();
      block.bytes(Compression.deflate(content));
      blocks.add(block);
    }
    if (model != null) {
      blocks.addAll(ModelBlocks.write(model));
    }

    var head = new ByteWriter();
    head.unsigned(blocks.stream().mapToLong(BlockFormat::bytesFor).sum());
    head.unsigned(AnalysisVersion.CURRENT);
    blocks.add(0, head);
    Publication.file(
        file,
        draft -> {
          try (BlockFormat.Output out = FORMAT.create(draft)) {
            for (ByteWriter block : blocks) {
              out.append(block);
            }
          }
        });
  }

  /**
   * Reads only the head, which shows a file that was cut off. Returns whether its graph is current.
   */
  public static boolean checkHead(Path file) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      return readHead(in);
    }
  }

  private static boolean readHead(BlockFormat.Input in) throws IOException {
    ByteReader head = in.next();
    long expected = head.unsigned();
    if (expected != in.remainingBytes()) {
      throw head.damaged("it has " + in.remainingBytes() + " of its " + expected + " bytes");
    }
    return head.unsigned() == AnalysisVersion.CURRENT;
  }

  static void checkAll(Path file) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      while (in.remainingBytes() > 0) {
        in.next();
      }
    }
  }

  static Execution readExecution(Path file) throws IOException {
    return read(file, EXECUTION, in -> GraphBlocks.decodeExecution(in.next().inflated()));
  }

  public static PathDigests readPathDigests(Path file) throws IOException {
    return read(file, PATHS, in -> PathDigests.decode(in.next().inflated()));
  }

  public static Optional<ProfileTotals> readProfile(Path file) throws IOException {
    ByteReader block = read(file, PROFILE, in -> in.next().inflated());
    return block.hasMore() ? Optional.of(ProfileTotals.read(block)) : Optional.empty();
  }

  public static EventGraph readGraph(Path file) throws IOException {
    return read(file, GRAPH, in -> GraphBlocks.decodeGraph(in.next().inflated()));
  }

  static RunModel readModel(Path file) throws IOException {
    return read(file, MODEL, ModelBlocks::read);
  }

  public static List<Position> readPositions(Path file) throws IOException {
    return read(file, MODEL, ModelBlocks::readPositions);
  }

  public static List<RankProcess> readProcesses(Path file) throws IOException {
    return read(file, MODEL, ModelBlocks::readProcesses);
  }

  private static <T> T read(Path file, int block, Parallel.Work<BlockFormat.Input, T> reader)
      throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      readHead(in);
      for (int skipped = 0; skipped < block; skipped++) {
        in.skip();
      }
      return reader.apply(in);
    }
  }
}
