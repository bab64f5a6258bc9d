package reprise.graph;

import org.jspecify.annotations.Nullable;
import reprise.profile.ProfileTotals;

/** What the graph stage makes of one run. GraphML gives no profile and no digests of paths. */
public record RunGraph(
    Execution execution, EventGraph graph, @Nullable ProfileTotals profile, PathDigests paths) {}
