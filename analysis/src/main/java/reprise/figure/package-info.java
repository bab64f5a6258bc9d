/** Draws lists of marks as SVG, PNG and PDF. */
package reprise.figure;
