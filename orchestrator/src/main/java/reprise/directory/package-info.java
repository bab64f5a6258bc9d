/** The results directory: where each thing lies in it, and how far the work has come. */
package reprise.directory;
