/** Lays out two runs event by event, for a reader to see where they part. */
package reprise.timeline;
