package reprise.comparison;

import java.nio.file.Path;
import reprise.graph.Execution;

/** A run's number, its digests, and the file that holds its graph. */
public record ComparedRun(int number, Execution execution, Path graphFile) {}
