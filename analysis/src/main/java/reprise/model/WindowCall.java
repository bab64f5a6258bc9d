package reprise.model;

import java.util.Arrays;

/**
 * What a {@link Operation#WINDOW} row does. Its tag holds the code, which tracer/format.h has too.
 */
public enum WindowCall {
  /** Its amount is the rank's unit of displacement. */
  CREATE(1),
  FENCE(2),
  /** These two have a row for each rank of the group. */
  POST(3),
  START(4),
  COMPLETE(5),
  WAIT(6),
  LOCK(7),
  /** An unlock is one too. */
  FLUSH(8),
  FLUSH_LOCAL(9),
  PUT(10),
  GET(11),
  ATOMIC_READ(12),
  ATOMIC_UPDATE(13),
  /** An accumulation whose order makes no difference. Each operation has a code from here on. */
  COMMUTING(14);

  private final int code;

  WindowCall(int code) {
    this.code = code;
  }

  public static WindowCall of(int code) {
    return Arrays.stream(values()).filter(call -> call.code == code).findAny().orElse(COMMUTING);
  }

  public boolean isAccess() {
    return code >= PUT.code;
  }

  public boolean isAtomic() {
    return code >= ATOMIC_READ.code;
  }

  public boolean onlyReads() {
    return this == GET || this == ATOMIC_READ;
  }
}
