/**
 * Concludes from a cell's runs, and says which experiments would tell more.
 *
 * <p>Two functions do this, and neither changes anything. {@link reprise.diagnosis.Diagnoser} says
 * what is known from the runs that exist, and which runs it has missed. {@link
 * reprise.diagnosis.Planner} chooses those that are to be made. When they are there, both start
 * again and get further.
 */
package reprise.diagnosis;
