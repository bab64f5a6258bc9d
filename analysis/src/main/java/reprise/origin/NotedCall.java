package reprise.origin;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import reprise.factor.Aspect;
import reprise.factor.Selection;
import reprise.model.CallSite;
import reprise.model.SourceFrame;
import reprise.model.Symbols;

/** One call through which a factor came in, with all frames that led to it, the innermost first. */
public final class NotedCall {
  /** As recorder/factors/call_notes.c hashes frames. */
  private static final int PAGE = 4096;

  private static final int MULTIPLIER = 1_000_003;

  /**
   * What a search makes of a call.
   *
   * @param path from the user's innermost line outwards; empty if it has none, as while Python
   *     starts
   * @param hasLine whether that is known by its line, and not only by its library
   */
  public record Located(
      List<SourceFrame> path, boolean hasLine, boolean isInPython, Selection.Place place) {}

  final Aspect aspect;
  final List<CallSite.Address> frames = new ArrayList<>();
  final List<CallSite.Line> pythonLines = new ArrayList<>();
  String program = "";
  boolean isInPython;

  NotedCall(Aspect aspect) {
    this.aspect = aspect;
  }

  public Aspect aspect() {
    return aspect;
  }

  public Located locate(Symbols symbols) {
    Located own = locate(symbols, this::isUsers, true);
    if (!own.path().isEmpty() || isInPython) {
      return own.path().isEmpty() ? locateInPython() : own;
    }
    return locate(symbols, (module, frame) -> !OwnCode.isRuntime(module), false);
  }

  /** The interpreter is none of the user's code, wherever it lies. */
  private boolean isUsers(String module, SourceFrame frame) {
    boolean isOwnModule = module.equals(program) ? !isInPython : !OwnCode.isInstalled(module);
    return isOwnModule && frame.line() > 0 && !OwnCode.isInstalled(frame.file());
  }

  private Located locate(
      Symbols symbols, BiPredicate<String, SourceFrame> counts, boolean hasLine) {
    for (int at = 0; at < frames.size(); at++) {
      List<CallSite.Frame> outwards = List.copyOf(frames.subList(at, frames.size()));
      List<SourceFrame> inlined = symbols.pathOf(new CallSite("", outwards.subList(0, 1)));
      for (SourceFrame frame : inlined) {
        List<SourceFrame> path =
            counts.test(frames.get(at).module(), frame)
                ? symbols.pathOf(new CallSite("", outwards)).stream()
                    .dropWhile(inner -> !inner.equals(frame))
                    .toList()
                : List.of();
        if (!path.isEmpty()) {
          // With its caller, since the line may be in a function through which all is allocated.
          return new Located(path, hasLine, isInPython, placeOf(at + 2, ""));
        }
      }
    }
    return new Located(List.of(), false, isInPython, placeOf(frames.size(), ""));
  }

  private Located locateInPython() {
    List<SourceFrame> path =
        pythonLines.stream()
            .dropWhile(line -> OwnCode.isInstalled(line.file()))
            .map(
                line ->
                    new SourceFrame(
                        line.function(),
                        OwnCode.MIRROR.matcher(line.file()).replaceFirst(""),
                        line.line(),
                        0))
            .toList();
    if (path.isEmpty()) {
      return new Located(path, false, true, placeOf(frames.size(), ""));
    }
    // Tracebacks name a file by the folder of their own attempt.
    String line = path.get(0).fileName() + "\", line " + path.get(0).line() + " in";
    return new Located(path, true, true, placeOf(1, line));
  }

  private Selection.Place placeOf(int wantedDepth, String pythonLine) {
    int depth = Math.min(wantedDepth, frames.size());
    long hash = 0;
    for (CallSite.Address frame : frames.subList(0, depth)) {
      hash = hash * MULTIPLIER + Long.remainderUnsigned(frame.address(), PAGE);
    }
    return new Selection.Place(depth, hash, pythonLine);
  }
}
