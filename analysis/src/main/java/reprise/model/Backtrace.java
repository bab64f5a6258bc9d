package reprise.model;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.files.Folders;
import reprise.files.TextFiles;

/** Where a rank was when a signal for a fault hit it, as the tracer wrote that down. */
public final class Backtrace {
  private static final Pattern NAME =
      Pattern.compile("backtrace-([0-9]{1,9})-of-[0-9]+\\.([0-9]+)");
  private static final Pattern FRAME = Pattern.compile("([^\0]+) (\\p{XDigit}{16})\0");
  private static final Map<String, String> SIGNALS =
      Map.of("4", "SIGILL", "6", "SIGABRT", "7", "SIGBUS", "8", "SIGFPE", "11", "SIGSEGV");
  private static final int FRAMES_SHOWN = 12;

  private Backtrace() {}

  /** A heading and a line for each frame of the lowest rank that has one; empty if none has. */
  public static List<String> describe(Path attempt, Symbols symbols) throws IOException {
    Optional<Matcher> first = firstIn(attempt);
    if (first.isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of(
                "rank "
                    + first.get().group(1)
                    + " got "
                    + SIGNALS.getOrDefault(first.get().group(2), "a signal")
                    + " in"),
            frames(attempt, symbols).stream().limit(FRAMES_SHOWN).map(frame -> "  " + frame))
        .toList();
  }

  /** Those of the same rank, innermost first. */
  public static List<SourceFrame> frames(Path attempt, Symbols symbols) throws IOException {
    Optional<Matcher> first = firstIn(attempt);
    if (first.isEmpty()) {
      return List.of();
    }
    List<CallSite.Frame> frames =
        FRAME
            .matcher(TextFiles.read(attempt.resolve(first.get().group())))
            .results()
            .<CallSite.Frame>map(
                frame ->
                    new CallSite.Address(
                        frame.group(1), Long.parseUnsignedLong(frame.group(2), 16)))
            .toList();
    return symbols.pathOf(new CallSite("", frames));
  }

  private static Optional<Matcher> firstIn(Path attempt) throws IOException {
    return Folders.names(attempt).stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .min(Comparator.comparingInt(name -> Integer.parseInt(name.group(1))));
  }
}
