/** What an adapter for a batch system implements, and all that it may use. */
package reprise.scheduler;
