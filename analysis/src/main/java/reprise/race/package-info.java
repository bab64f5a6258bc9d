/**
 * What else could have happened in one run: the races that it had, and the deadlock that it ended
 * in.
 */
package reprise.race;
