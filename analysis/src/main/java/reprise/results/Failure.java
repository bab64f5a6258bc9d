package reprise.results;

/**
 * An attempt that the program ended badly.
 *
 * @param log its standard error, relative to the results directory
 * @param logTail the end of that log
 */
public record Failure(int run, String cause, String log, String logTail) {}
