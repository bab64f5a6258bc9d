/** Finds a program's MPI, launcher and libraries, and compiles the tracer and the recorder. */
package reprise.toolchain;
