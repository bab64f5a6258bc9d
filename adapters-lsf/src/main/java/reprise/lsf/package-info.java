/** Builds LSF's commands and reads their replies. */
package reprise.lsf;
