package reprise.campaign;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Map;
import reprise.yaml.Scalars;

/**
 * The processes of one run.
 *
 * @param processes 0 leaves it to the program whether it calls a launcher, and for how many ranks
 * @param nodes 0 leaves the number to the site
 */
public record Shape(int processes, int nodes, int threads, Placement placement) {
  public static final String ANY_PROCESSES = "any";

  public static Shape of(Map<String, String> point) {
    String processes = point.getOrDefault(Axis.PROCESSES.key(), ANY_PROCESSES);
    return new Shape(
        processes.equals(ANY_PROCESSES) ? 0 : Integer.parseInt(processes),
        Integer.parseInt(point.getOrDefault(Axis.NODES.key(), "0")),
        Integer.parseInt(point.getOrDefault(Axis.THREADS.key(), "1")),
        Scalars.choice(Placement.class).apply(point.getOrDefault(Axis.PLACEMENT.key(), "packed")));
  }

  @JsonIgnore
  public boolean isLeftToScript() {
    return processes == 0;
  }

  public long cores() {
    return (long) Math.max(1, processes) * threads;
  }

  /** 0 where the number of nodes is open. */
  public int ranksPerNode() {
    return nodes == 0 ? 0 : (processes + nodes - 1) / nodes;
  }

  public Shape withProcesses(int count) {
    return new Shape(count, nodes, threads, placement);
  }

  public Shape onNodes(int count) {
    return new Shape(processes, count, threads, placement);
  }
}
