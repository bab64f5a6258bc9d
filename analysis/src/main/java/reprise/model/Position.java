package reprise.model;

import org.jspecify.annotations.Nullable;

/**
 * The latest call of a thread that never came to the end of {@code MPI_Finalize}.
 *
 * @param site null if the rank was no longer traced
 * @param unfinishedLaunch null unless the run had several MPI launches, and the thread's did not
 *     finish
 */
public record Position(
    int rank,
    boolean isMainThread,
    @Nullable CallSite site,
    boolean isInsideCall,
    @Nullable MpiLaunch unfinishedLaunch) {}
