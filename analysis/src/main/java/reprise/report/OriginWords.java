package reprise.report;

import reprise.factor.Aspect;
import reprise.factor.Factor;
import reprise.model.FunctionNames;
import reprise.model.MpiLaunch;
import reprise.source.Origin;
import reprise.source.Source;

/** Where a difference enters a program, in plain words. */
final class OriginWords {
  private OriginWords() {}

  /** Such as "the allocation at solver.c:13 in main". */
  static String name(Source source, Origin origin) {
    return switch (origin.aspect().factor()) {
          case CLOCK -> "the reading of the clock";
          case MACHINE -> "the reading of figures about the machine";
          case RANDOM -> "the random draw";
          case LISTING -> "the listing of a folder";
          case MEMORY -> "the allocation";
          case THREADS -> "the parallel region";
        }
        + " at "
        + placeInFunction(source, origin);
  }

  /** A sentence without its full stop. */
  static String headline(Source source, Origin origin) {
    String at = " at " + placeInFunction(source, origin);
    return switch (origin.aspect().factor()) {
      case CLOCK -> "The clock that is read" + at + consequence(source, false);
      case MACHINE ->
          "The figures about the machine that are read" + at + consequence(source, true);
      case RANDOM ->
          "The random bytes or process ids that are taken" + at + consequence(source, true);
      case LISTING -> "The order of the names that are listed" + at + consequence(source, false);
      case MEMORY -> unsetMemory(source, origin);
      case THREADS ->
          "The threads of the parallel region"
              + at
              + (origin.aspect() == Aspect.THREAD_ORDER
                  ? " run in no fixed order, which"
                  : " bring in a difference that")
              + consequence(source, false);
    };
  }

  /** For a source that has neither an origin nor an MPI call. */
  static String headlineWithoutLine(Source source) {
    boolean fails = source.effect() == Source.Effect.FAILS;
    Factor factor = source.because();
    if (factor == null) {
      return (fails ? "Runs fail" : "The results vary") + " for a reason that was not found";
    }
    return (fails ? "Whether a run fails depends on " : "The results depend on ") + factor.cause();
  }

  private static String unsetMemory(Source source, Origin origin) {
    String allocated = "allocated at " + place(origin) + MpiLaunch.suffixFor(source.mpiLaunch());
    return origin
            .excerpt()
            .flatMap(excerpt -> AllocatedName.in(excerpt.text(), origin.file()))
            .map(name -> "`" + name + "`, " + allocated + ",")
            .orElse("Memory " + allocated)
        + " is read before it is set";
  }

  private static String consequence(Source source, boolean isPlural) {
    if (source.effect() == Source.Effect.FAILS) {
      return " can make a run fail";
    }
    String reach = isPlural ? " reach " : " reaches ";
    if (source.effect() == Source.Effect.CHANGES_RESULTS) {
      return reach + "the results";
    }
    return source.cause() == Source.Cause.PROGRAM
        ? (isPlural ? " steer" : " steers") + " the program"
        : reach + "the data that is sent";
  }

  private static String place(Origin origin) {
    return origin.line() > 0 ? origin.file() + ":" + origin.line() : origin.frame().toString();
  }

  private static String placeInFunction(Source source, Origin origin) {
    boolean addsFunction = origin.line() > 0 && !origin.function().isEmpty();
    return place(origin)
        + (addsFunction ? " in " + FunctionNames.shorten(origin.function()) : "")
        + MpiLaunch.suffixFor(source.mpiLaunch());
  }
}
