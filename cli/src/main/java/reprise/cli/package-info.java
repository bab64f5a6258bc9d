/** The commands, and what they print. */
package reprise.cli;
