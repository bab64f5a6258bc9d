/** Writes one run for other trace viewers: Perfetto, and those that read OTF2. */
package reprise.viewer;
