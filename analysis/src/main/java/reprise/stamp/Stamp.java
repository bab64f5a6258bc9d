package reprise.stamp;

/** What a piece of a result spells. */
public enum Stamp {
  TIME("time"),
  HOST("host"),
  PROCESS_ID("process id"),
  FOLDER("folder");

  private final String noun;

  Stamp(String noun) {
    this.noun = noun;
  }

  public String noun() {
    return noun;
  }
}
