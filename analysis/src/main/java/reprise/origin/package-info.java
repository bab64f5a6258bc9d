/**
 * Reads which calls a follow-up run has varied, and finds the user's own line on the way to each.
 */
package reprise.origin;
