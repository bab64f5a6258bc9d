package reprise.graph;

/** What the graph stage makes of one run. */
public record RunGraph(Execution execution, EventGraph graph) {}
