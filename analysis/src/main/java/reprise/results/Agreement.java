package reprise.results;

/** Whether all runs agree in one respect. */
public enum Agreement {
  SAME,
  DIFFERS
}
