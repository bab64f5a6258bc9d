package reprise.scheduler;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a scheduler reads options from the comments of a job script.
 *
 * @param unquotable finds a character that it has no way to quote
 * @param reserved finds an option that a site may not give
 * @param advice what such a site may do instead; empty for nothing
 */
public record DirectiveSyntax(
    String scheduler, String prefix, Pattern unquotable, Pattern reserved, String advice) {

  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_.,:/@+%-]+");

  /** Unquoted, a space ends a value and a hash starts a comment. */
  public String quote(String value, String what) throws SchedulerException {
    return PLAIN.matcher(checked(value, what)).matches() ? value : "\"" + value + "\"";
  }

  public String checked(String value, String what) throws SchedulerException {
    Matcher bad = unquotable.matcher(value);
    if (bad.find()) {
      throw new SchedulerException(
          SchedulerException.Kind.REFUSED,
          scheduler + " cannot take " + nameOf(bad.group()) + " in " + what);
    }
    return value;
  }

  private static String nameOf(String character) {
    if (character.equals("\n")) {
      return "a line break";
    }
    return Character.isISOControl(character.charAt(0))
        ? "a control character"
        : "the character " + character;
  }

  /** The lines for these options, and then for the site's own. */
  public List<String> lines(List<String> options, JobRequest job) throws SchedulerException {
    for (String extra : job.queueing().directives()) {
      if (reserved.matcher(extra).find()) {
        throw new SchedulerException(
            SchedulerException.Kind.REFUSED,
            "the directive '"
                + extra
                + "' cannot be used: Reprise finds its jobs by name and orders them itself."
                + (advice.isEmpty() ? "" : " " + advice));
      }
    }
    return Stream.concat(options.stream(), job.queueing().directives().stream())
        .map(option -> prefix + " " + option)
        .toList();
  }
}
