package reprise.graph;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import reprise.profile.ProfileTotals;
import reprise.storage.BlockFormat;
import reprise.storage.ByteReader;
import reprise.storage.ByteWriter;
import reprise.storage.DamagedFileException;
import reprise.storage.Publication;
import reprise.trace.Gap;

/** A stored event graph: blocks for the execution, the profile, and the vertices and links. */
public final class GraphFile {
  public static final BlockFormat FORMAT = new BlockFormat("RPRGRAPH", 1);

  private GraphFile() {}

  public static void publish(Path file, RunGraph run) throws IOException {
    Publication.file(
        file,
        draft -> {
          try (BlockFormat.Output out = FORMAT.create(draft)) {
            out.append(encode(run.execution()));
            var profile = new ByteWriter();
            if (run.profile() != null) {
              run.profile().writeTo(profile);
            }
            out.append(profile);
            out.append(encode(run.graph()));
          }
        });
  }

  /** Reads the execution, and checks that the rest of the file is whole. */
  public static Execution readExecution(Path file) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      Execution execution = decodeExecution(in.next());
      in.next();
      in.next();
      return execution;
    }
  }

  public static EventGraph readGraph(Path file) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      in.next();
      in.next();
      return decodeGraph(in.next());
    }
  }

  public static Optional<ProfileTotals> readProfile(Path file) throws IOException {
    try (BlockFormat.Input in = FORMAT.open(file)) {
      in.next();
      ByteReader block = in.next();
      return block.hasMore() ? Optional.of(ProfileTotals.read(block)) : Optional.empty();
    }
  }

  private static ByteWriter encode(Execution execution) {
    var out = new ByteWriter();
    out.unsigned(execution.events());
    out.unsigned(execution.eventsOfThreads());
    out.unsigned(execution.structure());
    Long matching = execution.matching();
    out.putByte(matching == null ? 0 : 1);
    if (matching != null) {
      out.unsigned(matching);
    }
    out.unsigned(execution.counts().events());
    out.unsigned(execution.counts().sends());
    out.unsigned(execution.counts().unmatchedSends());
    out.unsigned(execution.counts().unmatchedReceives());
    out.unsigned(execution.gaps().size());
    for (Gap gap : execution.gaps()) {
      out.unsigned(gap.reason().ordinal());
      out.unsigned(gap.calls().size());
      gap.calls()
          .forEach(
              (function, calls) -> {
                out.text(function);
                out.unsigned(calls);
              });
    }
    out.unsigned(execution.readyEpochNanos());
    out.unsigned(execution.mpiNanos());
    return out;
  }

  private static Execution decodeExecution(ByteReader in) throws DamagedFileException {
    long events = in.unsigned();
    long eventsOfThreads = in.unsigned();
    long structure = in.unsigned();
    Long matching = in.nextByte() == 0 ? null : in.unsigned();
    var counts = new Execution.Counts(in.unsigned(), in.unsigned(), in.unsigned(), in.unsigned());
    List<Gap> gaps = new ArrayList<>();
    Gap.Reason[] reasons = Gap.Reason.values();
    for (int left = in.count(); left > 0; left--) {
      var gap = new Gap(reasons[in.inRange(in.unsigned(), 0, reasons.length)], new TreeMap<>());
      for (int functions = in.count(); functions > 0; functions--) {
        gap.calls().put(in.text(), in.unsigned());
      }
      gaps.add(gap);
    }
    return new Execution(
        events, eventsOfThreads, matching, structure, counts, gaps, in.unsigned(), in.unsigned());
  }

  private static ByteWriter encode(EventGraph graph) {
    var out = new ByteWriter();
    out.bytes(graph.traits);
    out.unsigned(graph.ranks());
    for (int rank = 0; rank < graph.ranks(); rank++) {
      out.unsigned(graph.endVertex(rank));
    }
    out.unsigned(graph.links());
    for (int link = 0; link < graph.links(); link++) {
      out.unsigned(graph.target(link) - (link == 0 ? 0 : graph.target(link - 1)));
      out.signed(graph.source(link) - (link == 0 ? 0 : graph.source(link - 1)));
    }
    out.unsigned(graph.givenTimes.length);
    for (long time : graph.givenTimes) {
      out.signed(time);
    }
    return out;
  }

  private static EventGraph decodeGraph(ByteReader in) throws DamagedFileException {
    byte[] traits = in.bytes();
    int[] rankStarts = new int[in.count() + 1];
    for (int rank = 1; rank < rankStarts.length; rank++) {
      rankStarts[rank] = in.inRange(in.unsigned(), rankStarts[rank - 1], traits.length + 1);
    }
    int[] sources = new int[in.count()];
    int[] targets = new int[sources.length];
    for (int link = 0; link < sources.length; link++) {
      targets[link] =
          in.inRange(in.unsigned() + (link == 0 ? 0 : targets[link - 1]), 0, traits.length);
      sources[link] =
          in.inRange(in.signed() + (link == 0 ? 0 : sources[link - 1]), 0, traits.length);
    }
    long[] times = new long[in.count()];
    for (int vertex = 0; vertex < times.length; vertex++) {
      times[vertex] = in.signed();
    }
    return new EventGraph(rankStarts, traits, sources, targets, times);
  }
}
