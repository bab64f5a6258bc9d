package reprise.model;

import java.util.List;

/**
 * One run, as far as it got. Everything that Reprise says of a run's MPI calls comes from here.
 *
 * @param nanosPerTick the step of its times
 * @param recordsChoices whether it has sends' modes and completions, offered sets and bursts of
 *     polls
 */
public record RunModel(
    List<CallSite> sites,
    List<RankLog> ranks,
    List<Position> positions,
    List<RankProcess> processes,
    int nanosPerTick,
    boolean recordsChoices) {}
