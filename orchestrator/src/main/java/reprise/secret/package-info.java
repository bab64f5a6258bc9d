/** Finds tokens, passwords and values given by reference, and keeps them out of what is shared. */
package reprise.secret;
