/** Reads YAML as text with places, so that every mistake is named by its line. */
package reprise.yaml;
