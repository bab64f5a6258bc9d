/** The scheduler for the machine that Reprise runs on. */
package reprise.local;
