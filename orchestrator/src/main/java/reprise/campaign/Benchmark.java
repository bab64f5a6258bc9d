package reprise.campaign;

import java.util.Locale;

/** The four communication patterns that come with Reprise. */
public enum Benchmark {
  MESSAGE_RACE,
  AMG2013,
  UNSTRUCTURED_MESH,
  MCB_GRID;

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
