/**
 * Seals an attempt that has ended: adds what it read to its cell's record, indexes its results, and
 * tidies its folder. It works from the notes that the recorder has left.
 */
package reprise.seal;
