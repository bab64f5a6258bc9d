/** Builds Slurm's commands and reads their replies. */
package reprise.slurm;
