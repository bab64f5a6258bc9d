package reprise.source;

import java.util.regex.Pattern;
import java.util.List;
import java.util.Optional;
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

  public static Origin at(List<SourceFrame> callPath, Aspect aspect) {
    SourceFrame frame = callPath.get(0);
    String function =
        callPath.stream()
            .map(each -> OUTLINED.matcher(each.function()).replaceFirst(""))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    return new Origin(frame.fileName(), frame.line(), function, aspect, callPath, null);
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
