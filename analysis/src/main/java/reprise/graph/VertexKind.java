package reprise.graph;

/** What happened at a vertex. The order is that of the graph format. */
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
