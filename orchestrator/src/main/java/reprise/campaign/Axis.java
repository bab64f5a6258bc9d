package reprise.campaign;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reprise.text.Spelling;
import reprise.yaml.Scalars;

/** The built-in axes of a matrix. */
public enum Axis {
  PROCESSES,
  NODES,
  PLACEMENT,
  THREADS,
  TRACING,
  NOISE,
  ITERATIONS,
  MESSAGE_SIZE,
  TOPOLOGY_NONDETERMINISM,
  INTERLEAVED;

  private static final int MOST = 1_000_000;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it is handed to a pattern, and not to the launcher. */
  public boolean isPatternSetting() {
    return compareTo(ITERATIONS) >= 0;
  }

  boolean appliesTo(@Nullable Benchmark pattern) {
    return switch (this) {
      case TOPOLOGY_NONDETERMINISM -> pattern == Benchmark.UNSTRUCTURED_MESH;
      case INTERLEAVED -> pattern == Benchmark.MCB_GRID;
      default -> pattern != null || !isPatternSetting();
    };
  }

  /** The value in a pattern that leaves it out. */
  Optional<String> patternDefault() {
    return Optional.ofNullable(
        switch (this) {
          case PROCESSES -> "10";
          case ITERATIONS -> "1";
          case MESSAGE_SIZE -> "512";
          case TOPOLOGY_NONDETERMINISM -> "0.5";
          case INTERLEAVED -> "true";
          case NODES, PLACEMENT, THREADS, TRACING, NOISE -> null;
        });
  }

  /** One spelling for each value, so that 4KiB and 4096 are the same cell. */
  String canonical(String typed) {
    return switch (this) {
      case PROCESSES ->
          typed.equals(Shape.ANY_PROCESSES)
              ? typed
              : Scalars.count(1, MOST).apply(typed).toString();
      case NODES, THREADS, ITERATIONS -> Scalars.count(1, MOST).apply(typed).toString();
      case PLACEMENT -> Spelling.normal(Scalars.choice(Placement.class).apply(typed).name());
      case TRACING -> Spelling.normal(Scalars.choice(Tracing.class).apply(typed).name());
      case NOISE -> noiseMicros(typed) == 0 ? "0" : noiseMicros(typed) + "us";
      case MESSAGE_SIZE -> Scalars.size(Integer.MAX_VALUE).apply(typed).toString();
      case TOPOLOGY_NONDETERMINISM -> Scalars.share(typed).toPlainString();
      case INTERLEAVED -> String.valueOf(Scalars.truth(typed));
    };
  }

  public static long noiseMicros(String typed) {
    return typed.strip().equals("0") ? 0 : Scalars.microseconds(typed);
  }

  /** Whether giving an axis this value changes nothing, so that runs without it can be reused. */
  public static boolean isAsIfAbsent(String key, String value) {
    return Set.of("placement packed", "tracing callstacks", "noise 0").contains(key + " " + value);
  }
}
