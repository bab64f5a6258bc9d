/** Starts processes, and quotes text for the shell. */
package reprise.process;
