package reprise.comparison;

import java.util.Arrays;

/**
 * The runs between which distances are taken. Several may share one of the graphs, numbered from 0.
 */
record RunSet(int[] numbers, int[] graphOfRun) {
  int[] runsOfGraph() {
    int[] runs = new int[Arrays.stream(graphOfRun).max().orElse(-1) + 1];
    Arrays.stream(graphOfRun).forEach(graph -> runs[graph]++);
    return runs;
  }
}
