package reprise.model;

/** The fields of one row on its way into a {@link RankLog}, which explains them. It is reused. */
public final class Row {
  public Operation operation = Operation.CALL;
  public boolean startsCall;
  public int site;
  public int thread;
  public long start;
  public long end;
  public int communicator;
  public int peer;
  public int tag;
  public long amount;
  public int reference;
  public long place;
  public long shift;
  public int sentDigest;
  public int resultDigest;
}
