/** Graph kernels, which give the distance between two slices. */
package reprise.kernel;
