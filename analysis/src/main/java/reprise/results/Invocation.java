package reprise.results;

import java.util.List;

/**
 * What a cell ran.
 *
 * @param command a line, or a script; empty if it is not known
 * @param inputs the user's files that the runs were given or have read
 */
public record Invocation(String command, List<String> inputs) {
  public static final Invocation UNKNOWN = new Invocation("", List.of());
}
