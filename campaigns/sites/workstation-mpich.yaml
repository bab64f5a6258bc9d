# This machine, with Debian's MPICH in place of the default MPI.
scheduler: local
mpicc: mpicc.mpich
launcher: mpirun.mpich
