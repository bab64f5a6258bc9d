package reprise.yaml;

/** Where a value was written: a file and line, or an option with line 0. */
public record Place(String origin, int line) {
  public boolean isOption() {
    return line == 0;
  }

  @Override
  public String toString() {
    return isOption() ? origin : origin + ":" + line;
  }
}
