/**
 * The runner: it supervises a job that makes runs.
 *
 * <p>{@link reprise.runner.Runner} reads a {@link reprise.runner.TaskList}, and its lanes take runs
 * from the {@code Agenda}. {@code RunMaker} decides what becomes of each {@code Attempt}. Those
 * three hold the policy and start no process. {@code FolderAttempt} is the attempt that really
 * runs, through a {@code Keeper}.
 */
package reprise.runner;
