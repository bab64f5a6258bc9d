package reprise.graph;

import org.jspecify.annotations.Nullable;
import reprise.profile.ProfileTotals;

/** What the graph stage makes of one run. GraphML gives no profile. */
public record RunGraph(Execution execution, EventGraph graph, @Nullable ProfileTotals profile) {}
