/** Repeats a launch at the times that a cron expression names. */
package reprise.schedule;
