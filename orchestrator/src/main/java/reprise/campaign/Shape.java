package reprise.campaign;

import java.util.Map;
import reprise.yaml.Scalars;

/**
 * The processes of one run.
 *
 * @param nodes 0 leaves the number to the site
 */
public record Shape(int processes, int nodes, int threads, Placement placement) {
  public static Shape of(Map<String, String> point) {
    return new Shape(
        Integer.parseInt(point.getOrDefault(Axis.PROCESSES.key(), "1")),
        Integer.parseInt(point.getOrDefault(Axis.NODES.key(), "0")),
        Integer.parseInt(point.getOrDefault(Axis.THREADS.key(), "1")),
        Scalars.choice(Placement.class).apply(point.getOrDefault(Axis.PLACEMENT.key(), "packed")));
  }

  public long cores() {
    return (long) processes * threads;
  }

  /** 0 where the number of nodes is open. */
  public int ranksPerNode() {
    return nodes == 0 ? 0 : (processes + nodes - 1) / nodes;
  }

  public Shape onNodes(int count) {
    return new Shape(processes, count, threads, placement);
  }
}
