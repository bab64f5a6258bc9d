/** Cuts event graphs into the stretches that are compared one by one. */
package reprise.slice;
