/** Packs a launch's runs into jobs, and writes their scripts. */
package reprise.job;
