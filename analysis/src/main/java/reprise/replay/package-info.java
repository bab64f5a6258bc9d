/** Plans that make a program repeat a run, or take the other way at one of its races. */
package reprise.replay;
