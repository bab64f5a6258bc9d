/** Packs and unpacks campaigns, and says what changed between two of them. */
package reprise.archive;
