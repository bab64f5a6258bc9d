/** Submits what a campaign lacks, follows the jobs, and recovers from their loss. */
package reprise.launch;
