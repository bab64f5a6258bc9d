/** Compares the digests of the data that runs sent. */
package reprise.value;
