/** The one model of a run: every rank's MPI operations in columns, and how they are stored. */
package reprise.model;
