package reprise.results;

import java.util.List;

/**
 * An attempt that the program ended badly.
 *
 * @param positions where the ranks stood
 * @param log its standard error, relative to the results directory
 * @param logTail the end of that log
 */
public record Failure(int run, String cause, List<String> positions, String log, String logTail) {}
