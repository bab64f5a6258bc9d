/** Numbers and names as people read and type them, and words as a shell does. */
package reprise.text;
