package reprise.directory;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import reprise.model.Backtrace;
import reprise.model.SourceFrame;
import reprise.model.Symbols;
import reprise.origin.OwnCode;
import reprise.source.CodeExcerpt;
import reprise.source.CodeFinder;

/** The lines of the user's own code at which a run ended, by its backtrace and by its runtime. */
final class CrashLines {
  /** Each has a file and a line as its groups. The most exact come first. */
  private enum Notice {
    FORTRAN("(?m)^At line (?<line>[0-9]{1,9}) of file (?<file>.+?)(?: \\(unit.*)?$"),
    FORTRAN_ALLOCATION("In file '(?<file>[^']+)', around line (?<line>[0-9]{1,9})"),
    ASSERTION("(?m)(?:^|: )(?<file>[^:\\s][^:\\n]*):(?<line>[0-9]{1,9}): .*Assertion .* failed"),
    PYTHON("(?m)^ +File \"(?<file>[^\"]+)\", line (?<line>[0-9]{1,9}), in "),
    /**
     * A sanitizer's has one line for a frame, and gfortran's two. The files of the system's own
     * libraries have relative paths there.
     */
    BACKTRACE(
        "(?m)^ *#[0-9]+ (?:.*\\n"
            + "\\tat |.* )(?<file>/[^\\s:]+):(?<line>[0-9]{1,9})(?::[0-9]+)?(?: \\(.*)?$");

    private final Pattern pattern;

    Notice(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }

    Optional<SourceFrame> innermostIn(String log) {
      List<SourceFrame> frames = new ArrayList<>();
      for (var found = pattern.matcher(log); found.find(); ) {
        frames.add(
            new SourceFrame("", found.group("file"), Integer.parseInt(found.group("line")), 0));
      }
      if (this == PYTHON) {
        Collections.reverse(frames);
      }
      return innermost(frames);
    }
  }

  private CrashLines() {}

  /** Those whose code is at hand. */
  static List<CodeExcerpt> in(Path attempt, CodeFinder code) throws IOException {
    String log = LogTail.of(attempt.resolve("stderr.log"), Integer.MAX_VALUE);
    Optional<SourceFrame> told =
        Stream.of(Notice.values()).flatMap(notice -> notice.innermostIn(log).stream()).findFirst();
    Optional<SourceFrame> crashed = innermost(Backtrace.frames(attempt, Symbols.of(attempt)));
    Map<String, CodeExcerpt> byPlace = new LinkedHashMap<>();
    for (SourceFrame frame : Stream.concat(crashed.stream(), told.stream()).toList()) {
      code.around(frame, "")
          .map(lines -> new CodeExcerpt(frame.file(), frame.line(), lines))
          .ifPresent(
              excerpt -> byPlace.putIfAbsent(frame.fileName() + ":" + frame.line(), excerpt));
    }
    return List.copyOf(byPlace.values());
  }

  private static Optional<SourceFrame> innermost(List<SourceFrame> frames) {
    return frames.stream().filter(OwnCode::mayHold).findFirst();
  }
}
