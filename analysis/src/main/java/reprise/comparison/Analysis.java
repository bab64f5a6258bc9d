package reprise.comparison;

import java.util.List;
import org.jspecify.annotations.Nullable;
import reprise.flag.Flagging;
import reprise.kernel.Kernel;
import reprise.slice.Selection;
import reprise.slice.Slicing;

/**
 * What a user asks of the kernel stage. Verdicts and sources depend on none of it.
 *
 * @param kernels their ids; none for the default
 * @param slicing null for the usual one
 */
public record Analysis(
    List<String> kernels,
    @Nullable Slicing slicing,
    List<Flagging> flags,
    Selection runs,
    Selection slices) {
  public static final Analysis DEFAULT =
      new Analysis(List.of(), null, List.of(), Selection.ALL, Selection.ALL);

  List<Kernel> kernelsOrDefault() {
    return (kernels.isEmpty() ? List.of(Kernel.DEFAULT) : kernels)
        .stream().map(Kernel::parse).toList();
  }

  List<Flagging> flagsOrDefault() {
    return flags.isEmpty() ? List.of(Flagging.DEFAULT) : flags;
  }

  List<Integer> chooseRuns(List<Integer> all, List<String> notes) {
    return choose(runs, "runs", all, notes);
  }

  List<Integer> chooseSlices(List<Integer> all, List<String> notes) {
    return choose(slices, "slices", all, notes);
  }

  private static List<Integer> choose(
      Selection wanted, String what, List<Integer> all, List<String> notes) {
    List<Integer> chosen = all.stream().filter(wanted::contains).toList();
    if (chosen.size() < all.size()) {
      notes.add(
          "Distances cover "
              + chosen.size()
              + " of the "
              + all.size()
              + " "
              + what
              + ", since only "
              + wanted
              + " are asked for. The verdict uses all.");
    }
    return chosen;
  }
}
