package reprise.pbs;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprise.scheduler.JobStatus;

/** A line of {@code qstat -f -F dsv}: an array as a whole, or one of its subjobs. */
record PbsJob(String id, Map<String, String> attributes) {
  private static final String LINE_START = "Job Id: ";
  private static final Pattern INDEX = Pattern.compile("\\[([0-9]+)]");
  private static final Pattern NEVER_STARTS =
      Pattern.compile("Can Never Run|too many failed attempts");

  static List<PbsJob> allIn(String listing) {
    return listing.lines().filter(line -> line.startsWith(LINE_START)).map(PbsJob::of).toList();
  }

  private static PbsJob of(String line) {
    String[] fields = line.substring(LINE_START.length()).split("(?<!\\\\)\\|", -1);
    Map<String, String> attributes = new HashMap<>();
    Arrays.stream(fields)
        .map(field -> field.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> attributes.put(pair[0], pair[1]));
    return new PbsJob(fields[0], attributes);
  }

  /** The part of an id that every command writes alike. */
  static String numberIn(String id) {
    return id.replaceFirst("[\\[.].*", "");
  }

  private String get(String attribute) {
    return attributes.getOrDefault(attribute, "");
  }

  /** Only one that has started has the attribute array_index. */
  boolean isSubjob() {
    return INDEX.matcher(id).find();
  }

  /** Why a subjob waits is said of its array. */
  JobStatus statusIn(String arrayId, String name, PbsJob array) {
    String why = array.get("comment");
    Matcher index = INDEX.matcher(id);
    JobStatus.State state =
        switch (get("job_state")) {
          case "Q", "H", "W", "T" ->
              NEVER_STARTS.matcher(why).find() ? JobStatus.State.STUCK : JobStatus.State.QUEUED;
          case "F", "X" -> ending(why);
          default -> JobStatus.State.RUNNING;
        };
    return new JobStatus(
        name,
        arrayId,
        index.find() ? Integer.parseInt(index.group(1)) : 0,
        state,
        state == JobStatus.State.RUNNING ? "" : why);
  }

  /** The codes are JOB_EXEC_KILL_WALLTIME, _MEM and _VMEM. */
  private JobStatus.State ending(String why) {
    return switch (get("Exit_status")) {
      case "-29" -> JobStatus.State.OUT_OF_TIME;
      case "-27", "-26" -> JobStatus.State.OUT_OF_MEMORY;
      default -> why.contains("rejected by all") ? JobStatus.State.REJECTED : JobStatus.State.ENDED;
    };
  }
}
