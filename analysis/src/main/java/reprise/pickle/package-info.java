/** Reads the distance files of ANACIN-X. */
package reprise.pickle;
