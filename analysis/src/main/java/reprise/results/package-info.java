/** Verdicts, expectations and claims, as results.json holds them. */
package reprise.results;
