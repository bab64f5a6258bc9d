/** Replays a recorded run at the user's request. */
package reprise.rerun;
