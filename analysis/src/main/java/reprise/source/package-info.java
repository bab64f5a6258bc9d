/** Finds the calls that make runs differ, by aligning pairs of runs. */
package reprise.source;
