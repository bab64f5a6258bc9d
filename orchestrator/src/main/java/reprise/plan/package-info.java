/** Turns a campaign into cells with fingerprints, and gathers the files that their runs get. */
package reprise.plan;
