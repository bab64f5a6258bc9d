package reprise.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The last lines of a log of any size, safe to show on a terminal. */
public final class LogTail {
  private static final int MOST_BYTES = 64_000;
  static final int USUAL_LINES = 20;

  private static final int LONGEST_LINE = 400;

  /**
   * Rules and the raw backtraces of Open MPI and UCX, which would push out the program's last
   * words.
   */
  private static final Pattern NOISE =
      Pattern.compile("\\s*|-{20,}|(\\[\\S+] \\[ ?[0-9]+]| *[0-9]+ ) .*\\[0x\\p{XDigit}+]");

  private static final Pattern CONTROLS =
      Pattern.compile("\\e\\[[0-9;]*[A-Za-z]|[\\p{Cc}&&[^\\t\\n\\r]]");

  private LogTail() {}

  public static String of(Path log) throws IOException {
    return of(log, USUAL_LINES);
  }

  public static String of(Path log, int lines) throws IOException {
    return of(log, lines, UnaryOperator.identity());
  }

  /** Empty if there is no such log. {@code hider} sees the text before any line is cut short. */
  static String of(Path log, int lines, UnaryOperator<String> hider) throws IOException {
    if (!Files.isRegularFile(log)) {
      return "";
    }
    try (InputStream in = Files.newInputStream(log)) {
      long skipped = Math.max(0, Files.size(log) - MOST_BYTES);
      in.skipNBytes(skipped);
      String text =
          hider.apply(
              CONTROLS.matcher(new String(in.readNBytes(MOST_BYTES), UTF_8)).replaceAll(""));
      // The start may be the second half of something that had to be hidden.
      List<String> all =
          text.substring(skipped == 0 ? 0 : text.length() / 2)
              .lines()
              .filter(NOISE.asMatchPredicate().negate())
              .map(
                  line ->
                      line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line)
              .toList();
      return String.join("\n", all.subList(Math.max(0, all.size() - lines), all.size()));
    }
  }
}
