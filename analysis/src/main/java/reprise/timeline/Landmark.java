package reprise.timeline;

import java.util.List;

/**
 * A place that a reader wants to be taken to.
 *
 * @param events one for each run, on the same rank
 */
record Landmark(String title, List<Integer> events) {}
