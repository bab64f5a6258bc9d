/** Checks a site with a real two-rank run. */
package reprise.doctor;
