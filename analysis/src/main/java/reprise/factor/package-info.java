/** What runs have taken from outside, and the values that a follow-up run gets in its place. */
package reprise.factor;
