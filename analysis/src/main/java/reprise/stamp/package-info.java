/** Finds where results only spell a run's own time, host, process id or folder. */
package reprise.stamp;
