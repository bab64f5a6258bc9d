package reprise.site;

import reprise.files.BadInputException;

/**
 * How many runs may go side by side.
 *
 * @param most 0 for as many as fit
 * @param isChosen it was given on the command line, so that {@code resume} keeps it
 */
public record Parallelism(int most, boolean isChosen) {
  static final Parallelism ONE_AT_A_TIME = new Parallelism(1, false);

  public static Parallelism parse(String text, boolean isChosen) {
    String given = text.strip();
    if (given.equalsIgnoreCase("auto")) {
      return new Parallelism(0, isChosen);
    }
    if (!given.matches("0*[1-9][0-9]{0,4}")) {
      throw new BadInputException(
          "'" + text + "' is no number of runs to make side by side; give one from 1, or auto");
    }
    return new Parallelism(Integer.parseInt(given), isChosen);
  }
}
