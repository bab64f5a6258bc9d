/** Picks the slices that stand out, and counts the call paths in them. */
package reprise.flag;
