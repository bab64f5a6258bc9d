package reprise.campaign;

/** How ranks are laid over nodes. */
public enum Placement {
  /** Neighbouring ranks share a node. */
  PACKED,
  /** Ranks are dealt to the nodes in turn. */
  SPREAD
}
