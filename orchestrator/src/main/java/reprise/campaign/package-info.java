/** Reads a campaign file into experiments and their cells. */
package reprise.campaign;
