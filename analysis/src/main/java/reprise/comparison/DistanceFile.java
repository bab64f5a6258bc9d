package reprise.comparison;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import reprise.files.BlockFormat;
import reprise.files.ByteReader;
import reprise.files.ByteWriter;
import reprise.files.DamagedFileException;
import reprise.kernel.SliceDistances;

/**
 * A cell's distances: a block that lists the runs, one for each kernel and slice, and an empty one.
 */
public final class DistanceFile implements Closeable {
  public static final String NAME = "distances.bin";
  private static final BlockFormat FORMAT = new BlockFormat("RPRDISTS", 1);

  /** Receives each unordered pair of runs once. */
  @FunctionalInterface
  public interface PairVisitor {
    void visit(String kernel, int slice, int runA, int runB, double distance) throws IOException;
  }

  private final BlockFormat.Output out;

  DistanceFile(Path file, RunSet runs) throws IOException {
    out = FORMAT.create(file);
    var block = new ByteWriter();
    write(block, runs.numbers());
    write(block, runs.graphOfRun());
    out.append(block);
  }

  void append(String kernel, int slice, SliceDistances distances) throws IOException {
    var block = new ByteWriter();
    block.text(kernel);
    block.signed(slice);
    write(block, distances);
    out.append(block);
  }

  static void write(ByteWriter block, SliceDistances distances) {
    write(block, distances.classOfGraph());
    block.unsigned(distances.classes());
    // A kernel's distance is the root of a whole number, which is shorter. Imported ones may not
    // be.
    for (double distance : distances.distances()) {
      long square = Math.round(distance * distance);
      block.signed(
          Math.sqrt((double) square) == distance ? square : -Double.doubleToLongBits(distance));
    }
  }

  @Override
  public void close() throws IOException {
    try (out) {
      out.append(new ByteWriter());
    }
  }

  /** Whether the file is there and ends with its empty block, whose length and checksum are 0. */
  public static boolean isComplete(Path file) throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) < Long.BYTES) {
      return false;
    }
    try (var in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(in.length() - Long.BYTES);
      return in.readLong() == 0;
    }
  }

  public static void read(Path file, PairVisitor visitor) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      ByteReader runs = in.next();
      int[] numbers = readNumbers(runs);
      int[] graphOfRun = readNumbers(runs);
      for (ByteReader block = in.next(); block.hasMore(); block = in.next()) {
        String kernel = block.text();
        int slice = (int) block.signed();
        SliceDistances distances = readDistances(block);
        for (int a = 0; a < numbers.length; a++) {
          for (int b = a + 1; b < numbers.length; b++) {
            visitor.visit(
                kernel,
                slice,
                numbers[a],
                numbers[b],
                distances.betweenGraphs(graphOfRun[a], graphOfRun[b]));
          }
        }
      }
    }
  }

  static SliceDistances readDistances(ByteReader block) throws DamagedFileException {
    int[] classOfGraph = readNumbers(block);
    int classes = block.inRange(block.unsigned(), 1, ChosenRuns.MOST_GRAPHS + 1);
    double[] distances = new double[SliceDistances.pairs(classes)];
    for (int pair = 0; pair < distances.length; pair++) {
      long code = block.signed();
      distances[pair] = code >= 0 ? Math.sqrt((double) code) : Double.longBitsToDouble(-code);
    }
    return new SliceDistances(classOfGraph, classes, distances);
  }

  private static void write(ByteWriter block, int[] numbers) {
    block.unsigned(numbers.length);
    Arrays.stream(numbers).forEach(block::unsigned);
  }

  private static int[] readNumbers(ByteReader block) throws DamagedFileException {
    int[] numbers = new int[block.count()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = block.unsignedInt();
    }
    return numbers;
  }
}
