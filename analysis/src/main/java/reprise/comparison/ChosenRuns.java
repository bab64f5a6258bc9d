package reprise.comparison;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reprise.graph.DetailedGraph;
import reprise.graph.ModelFile;
import reprise.slice.SlicedRuns;

/**
 * The runs that are to be measured.
 *
 * @param sliced null for fewer than two runs
 */
record ChosenRuns(
    List<ComparedRun> runs, RunSet set, @Nullable SlicedRuns sliced, List<String> notes) {
  static final int MOST_GRAPHS = 2000;
  private static final long SAMPLE_SEED = 1;

  static ChosenRuns of(List<ComparedRun> all, ComparisonSettings settings) throws IOException {
    List<String> notes = new ArrayList<>();
    List<ComparedRun> runs = choose(all, settings, notes);
    // Runs with the same graph are loaded and measured once.
    var graphOfKey = new LongIntHashMap();
    List<ComparedRun> distinct = new ArrayList<>();
    int[] graphOfRun = new int[runs.size()];
    boolean needsDetails = settings.needsDetails();
    for (int run = 0; run < graphOfRun.length; run++) {
      long key = needsDetails ? run : runs.get(run).execution().structure();
      if (graphOfKey.putIfAbsent(key, distinct.size())) {
        distinct.add(runs.get(run));
      }
      graphOfRun[run] = graphOfKey.get(key);
    }
    var set = new RunSet(runs.stream().mapToInt(ComparedRun::number).toArray(), graphOfRun);
    if (runs.size() < 2) {
      return new ChosenRuns(runs, set, null, notes);
    }
    var sliced =
        new SlicedRuns(
            distinct.stream().map(run -> run.execution().outline()).toList(),
            at ->
                needsDetails
                    ? distinct.get(at).origin().readDetailed()
                    : DetailedGraph.bare(ModelFile.readGraph(distinct.get(at).graphFile())),
            settings.slicing());
    notes.addAll(sliced.layout().notes());
    return new ChosenRuns(runs, set, sliced, notes);
  }

  private static List<ComparedRun> choose(
      List<ComparedRun> all, ComparisonSettings settings, List<String> notes) {
    Set<Integer> wanted =
        Set.copyOf(
            settings.analysis().chooseRuns(all.stream().map(ComparedRun::number).toList(), notes));
    List<ComparedRun> runs =
        new ArrayList<>(all.stream().filter(run -> wanted.contains(run.number())).toList());
    long graphs =
        settings.needsDetails()
            ? runs.size()
            : runs.stream().map(run -> run.execution().events()).distinct().count();
    if (graphs > MOST_GRAPHS) {
      notes.add(
          "Distances are between "
              + MOST_GRAPHS
              + " of the "
              + runs.size()
              + " runs, drawn at random with seed "
              + SAMPLE_SEED
              + ". The verdict uses all runs.");
      Collections.shuffle(runs, new Random(SAMPLE_SEED));
      runs = runs.subList(0, MOST_GRAPHS);
    }
    return runs.stream().sorted(Comparator.comparingInt(ComparedRun::number)).toList();
  }
}
