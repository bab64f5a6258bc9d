/** Runs work on all cores, and remembers results that several threads ask for. */
package reprise.parallel;
