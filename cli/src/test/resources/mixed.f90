! Starts MPI through the C interface, and then communicates through the Fortran one.
program mixed
  use mpi
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function c_init(argc, argv) bind(c, name="MPI_Init")
      import
      type(c_ptr), value :: argc, argv
    end function
    integer(c_int) function c_finalize() bind(c, name="MPI_Finalize")
      import
    end function
  end interface
  integer :: error, out, in

  error = c_init(c_null_ptr, c_null_ptr)
  out = 42
  call MPI_Sendrecv(out, 1, MPI_INTEGER, 0, 5, in, 1, MPI_INTEGER, 0, 5, MPI_COMM_SELF, &
                    MPI_STATUS_IGNORE, error)
  if (in /= 42 .or. error /= MPI_SUCCESS) error stop 1
  error = c_finalize()
end program
