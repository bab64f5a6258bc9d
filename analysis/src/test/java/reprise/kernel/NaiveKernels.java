package reprise.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import reprise.graph.SimulatedRun;
import reprise.graph.VertexKind;

/** Slices and kernels straight from their definitions, with strings for labels and no hashing. */
final class NaiveKernels {
  private record Edge(SimulatedRun.Event source, SimulatedRun.Event target) {}

  private final Map<SimulatedRun.Event, String> positions = new HashMap<>();
  private final Map<SimulatedRun.Event, Long> times;
  private final List<Edge> edges = new ArrayList<>();

  /** The slice from barrier {@code index} to the next; empty if the run has no such. */
  NaiveKernels(SimulatedRun run, int ranks, int index) {
    times = run.lamportTimes();
    List<Edge> all = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      List<SimulatedRun.Event> events = run.ofRank(rank);
      List<SimulatedRun.Event> barriers =
          events.stream().filter(event -> event.kind == VertexKind.BARRIER).toList();
      if (index + 1 < barriers.size()) {
        number(
            events.subList(
                events.indexOf(barriers.get(index)), events.indexOf(barriers.get(index + 1)) + 1),
            "own");
      }
      IntStream.range(1, events.size())
          .forEach(i -> all.add(new Edge(events.get(i - 1), events.get(i))));
    }
    Set<SimulatedRun.Event> far = new HashSet<>();
    for (SimulatedRun.Event event : run.events) {
      if (event.sender != null) {
        all.add(new Edge(event.sender, event));
        if (positions.containsKey(event) != positions.containsKey(event.sender)) {
          far.add(positions.containsKey(event) ? event.sender : event);
        }
      }
    }
    IntStream.range(0, ranks)
        .forEach(rank -> number(run.ofRank(rank).stream().filter(far::contains).toList(), "far"));
    all.stream()
        .filter(edge -> positions.containsKey(edge.source) && positions.containsKey(edge.target))
        .forEach(edges::add);
  }

  private void number(List<SimulatedRun.Event> events, String part) {
    events.forEach(
        event -> positions.put(event, event.rank + part + events.indexOf(event) + event.kind));
  }

  double distanceTo(NaiveKernels other, String kernel) {
    Map<String, Long> difference = new HashMap<>();
    features(kernel).forEach(feature -> difference.merge(feature, 1L, Long::sum));
    other.features(kernel).forEach(feature -> difference.merge(feature, -1L, Long::sum));
    return Math.sqrt((double) difference.values().stream().mapToLong(count -> count * count).sum());
  }

  private List<String> features(String kernel) {
    List<String> parts = List.of(kernel.split("-", -1));
    Map<SimulatedRun.Event, String> labels = new HashMap<>(positions);
    labels.replaceAll(
        (event, position) ->
            switch (parts.get(1)) {
              case "position" -> position;
              case "event_type" -> event.kind.name();
              case "process_id" -> "" + event.rank;
              case "logical_tick" ->
                  ""
                      + edges.stream()
                          .filter(edge -> edge.target.equals(event))
                          .mapToLong(edge -> times.get(event) - times.get(edge.source))
                          .max()
                          .orElse(0);
              default -> "" + times.get(event);
            });
    if (kernel.equals("eh-logical_latency")) {
      return edges.stream()
          .map(edge -> "" + (times.get(edge.target) - times.get(edge.source)))
          .toList();
    }
    if (parts.get(0).equals("eh")) {
      return edges.stream()
          .map(edge -> labels.get(edge.source) + ">" + labels.get(edge.target))
          .toList();
    }
    List<String> features = new ArrayList<>(labels.values());
    for (int round = parts.size() < 3 ? 0 : Integer.parseInt(parts.get(2)); round > 0; round--) {
      Map<SimulatedRun.Event, String> before = Map.copyOf(labels);
      labels.replaceAll(
          (event, label) ->
              "(" + label + neighbours(event).map(before::get).sorted().toList() + ")");
      features.addAll(labels.values());
    }
    return features;
  }

  private Stream<SimulatedRun.Event> neighbours(SimulatedRun.Event event) {
    return Stream.concat(
        edges.stream().filter(edge -> edge.source.equals(event)).map(Edge::target),
        edges.stream().filter(edge -> edge.target.equals(event)).map(Edge::source));
  }
}
