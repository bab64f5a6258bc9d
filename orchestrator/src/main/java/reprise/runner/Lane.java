package reprise.runner;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import reprise.directory.LogTail;
import reprise.process.ThisHost;

/**
 * One of the places in which a job makes runs side by side.
 *
 * @param processors its own; empty if it is the only lane
 * @param count how many lanes the job has
 */
record Lane(Keeper keeper, List<String> processors, int count) {
  private record Processor(int number, int socket, int core) {
    static Processor numbered(int number) {
      return new Processor(
          number, topology(number, "physical_package_id", 0), topology(number, "core_id", number));
    }

    private static int topology(int number, String name, int otherwise) {
      String text = ThisHost.text("/sys/devices/system/cpu/cpu" + number + "/topology/" + name);
      return text.isEmpty() ? otherwise : Integer.parseInt(text.strip());
    }
  }

  /**
   * All lanes get as many of the job's processors, since a program may start one thread for each.
   * The hardware threads of a core stay together.
   */
  static List<List<String>> shareProcessors(int wanted) {
    if (wanted == 1) {
      return List.of(List.of());
    }
    List<Processor> all = new ArrayList<>();
    for (String range : ThisHost.field("/proc/self/status", "Cpus_allowed_list").split(",", -1)) {
      String[] ends = range.split("-", -1);
      IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
          .forEach(number -> all.add(Processor.numbered(number)));
    }
    all.sort(Comparator.comparingInt(Processor::socket).thenComparingInt(Processor::core));
    int cores = (int) all.stream().map(one -> one.socket() + " " + one.core()).distinct().count();
    int threadsOfCore = all.size() / cores;
    int count = Math.min(wanted, all.size());
    int most = all.size() / count;
    int share = most < threadsOfCore ? most : most - most % threadsOfCore;
    List<String> numbers = all.stream().map(one -> String.valueOf(one.number())).toList();
    return IntStream.range(0, count)
        .mapToObj(lane -> numbers.subList(lane * share, (lane + 1) * share))
        .toList();
  }

  String processorList() {
    return String.join(",", processors);
  }

  /** Runs a program that prepares or finishes an attempt, with {@code log} for its complaints. */
  void help(List<String> words, Map<String, String> variables, Path log) throws IOException {
    var streams = new Keeper.Streams(Keeper.NOTHING, Keeper.NOTHING, log);
    if (keeper.run(Keeper.Command.of(words, variables, Path.of("/"), streams), null).code() != 0) {
      throw new IOException(LogTail.of(log, 3));
    }
  }
}
