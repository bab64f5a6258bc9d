/** Matches a run's sends with its receives, and gives its event graph and timeline. */
package reprise.graph;
