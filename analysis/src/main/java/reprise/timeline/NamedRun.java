package reprise.timeline;

import reprise.graph.RunFile;

/** A stored run, with a name such as "run 3". */
public record NamedRun(String name, RunFile file) {}
