package reprise.cli;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import reprise.launch.Observer;

/** A bar on a terminal; elsewhere a plain line for each tenth of the work. */
final class ProgressDisplay implements Observer {
  private static final int BAR_WIDTH = 30;

  private final boolean drawsBar = Terminal.canDrawBar();
  private final long began = System.nanoTime();
  private final Set<String> milestones = new HashSet<>();

  @Override
  public void notice(String message) {
    if (!Interruption.hasHappened()) {
      Terminal.say(message);
    }
  }

  @Override
  public void progress(String stage, long done, long total) {
    String count = total == 0 ? "" : " " + done + "/" + total;
    if (Interruption.hasHappened()) {
      return;
    }
    if (drawsBar) {
      int filled = total == 0 ? 0 : (int) (BAR_WIDTH * done / total);
      String bar =
          total == 0 ? "" : " [" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "]";
      Terminal.drawBar(
          stage
              + bar
              + count
              + "  "
              + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began)
              + " s");
    } else if (milestones.add(stage + (total == 0 ? 0 : 10 * done / total))) {
      Terminal.say(stage + count);
    }
  }
}
