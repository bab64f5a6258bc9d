package reprise.results;

/**
 * A place at which runs differ, and which is no result.
 *
 * @param place the line as the first run has it, or a dataset; empty for bytes and a file's name
 * @param evidence what was seen there, as a sentence without its full stop
 */
public record SetAside(Kind kind, String file, String place, String evidence) {
  /** What it was shown to be. */
  public enum Kind {
    /** A duration, a rate or a figure of the machine. */
    MEASUREMENT("measurement"),
    SHARE("time share"),
    ROW("timing row"),
    STAMP("stamp");

    private final String noun;

    Kind(String noun) {
      this.noun = noun;
    }

    public String noun() {
      return noun;
    }
  }
}
