/** Builds the commands of OpenPBS and PBS Professional, and reads their replies. */
package reprise.pbs;
