/** Reads a campaign as a study: what was measured along each axis, and how it scales. */
package reprise.study;
