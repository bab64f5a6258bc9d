package reprise.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reprise.factor.Aspect;
import reprise.model.SourceFrame;

/**
 * Where a difference enters the program: the innermost line of the user's own code on the way to an
 * allocation, a reading of the clock, a random draw, a listing or a parallel region. Without debug
 * information, {@code file} is the module and the line is 0.
 *
 * @param aspect what was varied there
 * @param callPath from that line outwards
 */
public record Origin(
    String file,
    int line,
    String function,
    Aspect aspect,
    List<SourceFrame> callPath,
    Source.@Nullable Code code) {
  /** GCC and Clang make a function of each parallel region, and add this to its owner's name. */
  private static final Pattern OUTLINED = Pattern.compile("( \\[clone )?\\._?omp_(fn|outlined).*");

  public static Origin at(List<SourceFrame> frames, Aspect aspect) {
    List<SourceFrame> path = withRegionInItsOwner(frames);
    SourceFrame frame = path.get(0);
    return new Origin(frame.fileName(), frame.line(), frame.function(), aspect, path, null);
  }

  /** The owner's own frame only starts the region, and is missing if it does so by a jump. */
  private static List<SourceFrame> withRegionInItsOwner(List<SourceFrame> frames) {
    SourceFrame body = frames.get(0);
    Matcher outlined = OUTLINED.matcher(body.function());
    if (!outlined.find()) {
      return frames;
    }
    String owner = outlined.replaceFirst("");
    List<SourceFrame> path = new ArrayList<>(frames);
    if (path.size() > 1 && path.get(1).function().startsWith(owner)) {
      owner = path.remove(1).function();
    }
    path.set(0, new SourceFrame(owner, body.file(), body.line(), body.offset(), body.module()));
    return path;
  }

  public SourceFrame frame() {
    return callPath.get(0);
  }

  public Optional<CodeExcerpt> excerpt() {
    return CodeExcerpt.of(frame().file(), line, code);
  }

  public Origin with(Source.@Nullable Code around) {
    return new Origin(file, line, function, aspect, callPath, around);
  }
}
