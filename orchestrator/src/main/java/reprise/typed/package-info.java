/** Turns a line that is typed after {@code --}, with its standard input, into a campaign. */
package reprise.typed;
