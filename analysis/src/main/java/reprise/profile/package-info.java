/** Adds up how a run's ranks used MPI: calls, bytes, time and who sent to whom. */
package reprise.profile;
