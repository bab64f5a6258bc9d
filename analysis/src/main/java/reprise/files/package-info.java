/** Writes files whole or not at all, and reads the numbers, blocks and JSON that they hold. */
package reprise.files;
