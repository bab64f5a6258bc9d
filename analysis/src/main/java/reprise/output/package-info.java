/** Compares what runs printed and wrote. */
package reprise.output;
