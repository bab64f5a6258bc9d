/** The records that a launch leaves for its jobs and for later commands. */
package reprise.manifest;
