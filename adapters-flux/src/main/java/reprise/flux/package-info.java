/** Builds Flux's commands and reads their replies. */
package reprise.flux;
