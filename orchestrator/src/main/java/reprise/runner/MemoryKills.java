package reprise.runner;

import java.util.concurrent.TimeUnit;
import reprise.process.ThisHost;

/**
 * The kernel's count of processes that it has killed for memory, on this node and so in all lanes.
 */
final class MemoryKills {
  private String count = "";
  private long notedNanos;

  private static String read() {
    return ThisHost.field("/proc/vmstat", "oom_kill");
  }

  /** Before each of many brief runs, reading it would cost a tenth of their time. */
  void noteBeforeRun() {
    if (count.isEmpty() || System.nanoTime() - notedNanos > TimeUnit.SECONDS.toNanos(1)) {
      count = read();
      notedNanos = System.nanoTime();
    }
  }

  boolean hasGrown() {
    String before = count;
    count = read();
    return !count.equals(before);
  }
}
