package reprise.slice;

/** Where runs are cut into slices. */
public enum Slicing {
  /** At barriers, or at synchronising collectives where there are too few; merged if many. */
  AUTO,
  /** At every world-wide blocking barrier. */
  BARRIERS,
  /** At every world-wide blocking collective that synchronises. */
  COLLECTIVES
}
