/** The kernel stage: compares all runs of a cell, and stores what it finds. */
package reprise.comparison;
