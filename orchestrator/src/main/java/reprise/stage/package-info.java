/** The analysis job: the graph, kernel and plot stages and the user's steps. */
package reprise.stage;
