/**
 * Settles what ordinary runs leave open: predicts races, compares values and results, and asks for
 * follow-up runs.
 */
package reprise.diagnosis;
