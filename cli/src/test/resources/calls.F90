! Each family of calls through one of Fortran's three bindings, chosen by BINDING, on three ranks.
! As in calls.c, messages carry their sender's rank and count, and receivers log what arrived.
#if BINDING == 3
#define HANDLE(kind) type(kind)
#define STATUS_VARIABLE type(MPI_Status) :: status
#define SOURCE status%MPI_SOURCE
#else
#define HANDLE(kind) integer
#define STATUS_VARIABLE integer :: status(MPI_STATUS_SIZE)
#define SOURCE status(MPI_SOURCE)
#endif
#define INT 1, MPI_INTEGER
#define WORLD MPI_COMM_WORLD

module exchange
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
  integer :: rank, next, previous, e, sent = 0
  integer, asynchronous :: stamps(100), in(8)
contains
  subroutine stamp()
    stamps(sent + 1) = rank * 1000000 + sent
    sent = sent + 1
  end subroutine

  subroutine got(value)
    integer :: value
    write (10, '(i0)') value
  end subroutine

  subroutine modes_and_completions()
    HANDLE(MPI_Request) :: receives(6), sends(2)
    integer :: i, index, count, indices(6)
    logical :: done
    do i = 1, 6
      call MPI_Irecv(in(i), INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, receives(i), e)
    end do
    call MPI_Barrier(WORLD, e)
    call stamp(); call MPI_Send(stamps(sent), INT, next, 0, WORLD, e)
    call stamp(); call MPI_Ssend(stamps(sent), INT, previous, 0, WORLD, e) ! the line that tests find
    call stamp(); call MPI_Rsend(stamps(sent), INT, next, 1, WORLD, e)
    call stamp(); call MPI_Send(stamps(sent), INT, previous, 1, WORLD, e)
    call stamp(); call MPI_Isend(stamps(sent), INT, next, 0, WORLD, sends(1), e)
    call stamp(); call MPI_Issend(stamps(sent), INT, previous, 0, WORLD, sends(2), e)
    call MPI_Wait(receives(6), MPI_STATUS_IGNORE, e); call got(in(6))
    done = .false.
    do while (.not. done)
      call MPI_Test(receives(5), done, MPI_STATUS_IGNORE, e)
    end do
    call got(in(5))
    call MPI_Waitany(1, receives(4:4), index, MPI_STATUS_IGNORE, e); call got(in(4))
    call MPI_Waitsome(1, receives(3:3), count, indices, MPI_STATUSES_IGNORE, e); call got(in(3))
    call MPI_Waitall(2, receives, MPI_STATUSES_IGNORE, e); call got(in(1)); call got(in(2))
    call MPI_Waitall(2, sends, MPI_STATUSES_IGNORE, e)
    call MPI_Barrier(WORLD, e)
  end subroutine

  subroutine persistent_probes_and_cancel()
    HANDLE(MPI_Request) :: requests(2), sends(3)
    HANDLE(MPI_Message) :: claimed
    STATUS_VARIABLE
    integer :: i
    call MPI_Irecv(in(8), INT, previous, 3, WORLD, requests(1), e)
    call MPI_Cancel(requests(1), e)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE, e)
    call MPI_Recv_init(in(1), INT, MPI_ANY_SOURCE, 2, WORLD, requests(1), e)
    call MPI_Send_init(in(2), INT, next, 2, WORLD, requests(2), e)
    call MPI_Barrier(WORLD, e)
    do i = 1, 2
      call stamp(); in(2) = stamps(sent)
      call MPI_Startall(2, requests, e)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e); call got(in(1))
    end do
    call MPI_Request_free(requests(1), e)
    do i = 1, 2
      call stamp(); call MPI_Isend(stamps(sent), INT, next, 3, WORLD, sends(i), e)
    end do
    call MPI_Mprobe(MPI_ANY_SOURCE, 3, WORLD, claimed, status, e)
    call MPI_Probe(MPI_ANY_SOURCE, 3, WORLD, status, e)
    call MPI_Recv(in(1), INT, SOURCE, 3, WORLD, MPI_STATUS_IGNORE, e); call got(in(1))
    call MPI_Mrecv(in(1), INT, claimed, status, e); call got(in(1))
    call MPI_Waitall(2, sends, MPI_STATUSES_IGNORE, e)
  end subroutine

  subroutine communicators_and_collectives()
    HANDLE(MPI_Comm) :: reversed
    HANDLE(MPI_Request) :: request
    call MPI_Comm_split(WORLD, 0, -rank, reversed, e)
    call stamp()
    call MPI_Sendrecv(stamps(sent), INT, 2 - next, 0, in(1), INT, MPI_ANY_SOURCE, 0, reversed, &
                      MPI_STATUS_IGNORE, e)
    call got(in(1))
    call MPI_Bcast(in(1), 3, MPI_INTEGER, 1, reversed, e)
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in(1), INT, WORLD, e)
    call MPI_Ibarrier(WORLD, request, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
    call MPI_Comm_free(reversed, e)
  end subroutine
end module

program calls
  use exchange
  call MPI_Init(e)
  call MPI_Comm_rank(WORLD, rank, e)
  next = mod(rank + 1, 3)
  previous = mod(rank + 2, 3)
  open (10, file='truth-'//char(ichar('0') + rank))
  call modes_and_completions()
  call persistent_probes_and_cancel()
  call communicators_and_collectives()
  close (10)
  call MPI_Finalize(e)
end program
