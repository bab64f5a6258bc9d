package reprise.graph;

/**
 * What happened at a vertex. Stored graphs hold its ordinal, so a change needs a new {@link
 * AnalysisVersion}.
 */
public enum VertexKind {
  INIT,
  SEND,
  RECEIVE,
  BARRIER,
  COLLECTIVE,
  FINALIZE;

  private static final VertexKind[] ALL = values();

  static VertexKind of(int code) {
    return ALL[code];
  }
}
