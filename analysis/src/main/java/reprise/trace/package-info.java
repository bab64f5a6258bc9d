/** Decodes the files that the tracer writes into the model of a run. */
package reprise.trace;
