// Notices communication that the tracer cannot describe, so that no verdict rests on half a trace.
//
// These calls are passed on unread. MPI takes only integers and pointers, so a wrapper with more
// word-sized parameters than any of them forwards each correctly. This file must not see mpi.h.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "calls.h"
#include "gaps.h"

// clang-format off
#define WORDS                                                                                  \
  void* a, void* b, void* c, void* d, void* e, void* f, void* g, void* h, void* i, void* j,    \
  void* k, void* l, void* m, void* n
// clang-format on

typedef int (*mpi_function)(WORDS);

static mpi_function find_real(const char *name, void *caller) {
  void *real = dlsym(RTLD_NEXT, name);
  // A plug-in may have loaded its MPI bindings for itself alone.
  Dl_info module;
  if (!real && dladdr(caller, &module)) {
    real = dlsym(dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
  }
  if (!real) {
    fprintf(stderr, "reprise: the program calls %s, which its MPI library lacks\n", name);
    abort();
  }
  return (mpi_function)real;
}

// A binding that goes through one of the tracer's C wrappers, as MPICH's Fortran does, is no gap.
#define UNMODELLED(reason, name)                                                              \
  int name(WORDS) {                                                                           \
    static mpi_function cached;                                                               \
    mpi_function real = __atomic_load_n(&cached, __ATOMIC_RELAXED);                           \
    if (!real) {                                                                              \
      real = find_real(#name, __builtin_return_address(0));                                   \
      __atomic_store_n(&cached, real, __ATOMIC_RELAXED);                                      \
    }                                                                                         \
    uint64_t before = calls_begun();                                                          \
    int result = real(a, b, c, d, e, f, g, h, i, j, k, l, m, n);                              \
    if (reason != GAP_UNTRACED_BINDING || calls_begun() == before) gap_report(reason, #name); \
    return result;                                                                            \
  }

#define FORTRAN(reason, name)     \
  UNMODELLED(reason, name##_)     \
  UNMODELLED(reason, name##_f08_) \
  UNMODELLED(reason, name##_f08ts_)

#define EVERY_BINDING(reason, name, fortran_name) \
  UNMODELLED(reason, name)                        \
  UNMODELLED(reason, name##_c)                    \
  FORTRAN(reason, fortran_name)

// The plain C binding of these is traced; the large-count and Fortran ones are not.
#define OTHER_BINDINGS(name, fortran_name)   \
  UNMODELLED(GAP_UNTRACED_BINDING, name##_c) \
  FORTRAN(GAP_UNTRACED_BINDING, fortran_name)

// clang-format off
EVERY_BINDING(GAP_ONE_SIDED, MPI_Win_create, mpi_win_create)
EVERY_BINDING(GAP_ONE_SIDED, MPI_Win_create_dynamic, mpi_win_create_dynamic)
EVERY_BINDING(GAP_ONE_SIDED, MPI_Win_allocate, mpi_win_allocate)
EVERY_BINDING(GAP_ONE_SIDED, MPI_Win_allocate_shared, mpi_win_allocate_shared)

EVERY_BINDING(GAP_SHARED_FILE_POINTER, MPI_File_read_shared, mpi_file_read_shared)
EVERY_BINDING(GAP_SHARED_FILE_POINTER, MPI_File_write_shared, mpi_file_write_shared)
EVERY_BINDING(GAP_SHARED_FILE_POINTER, MPI_File_iread_shared, mpi_file_iread_shared)
EVERY_BINDING(GAP_SHARED_FILE_POINTER, MPI_File_iwrite_shared, mpi_file_iwrite_shared)

EVERY_BINDING(GAP_OTHER_WORLD, MPI_Comm_spawn, mpi_comm_spawn)
EVERY_BINDING(GAP_OTHER_WORLD, MPI_Comm_spawn_multiple, mpi_comm_spawn_multiple)
EVERY_BINDING(GAP_OTHER_WORLD, MPI_Comm_accept, mpi_comm_accept)
EVERY_BINDING(GAP_OTHER_WORLD, MPI_Comm_connect, mpi_comm_connect)
EVERY_BINDING(GAP_OTHER_WORLD, MPI_Comm_join, mpi_comm_join)

EVERY_BINDING(GAP_UNTRACED_BINDING, MPI_Isendrecv, mpi_isendrecv)
EVERY_BINDING(GAP_UNTRACED_BINDING, MPI_Isendrecv_replace, mpi_isendrecv_replace)
EVERY_BINDING(GAP_UNTRACED_BINDING, MPI_Precv_init, mpi_precv_init)

// Every message has a receive, so watching the receiving side is enough.
OTHER_BINDINGS(MPI_Recv, mpi_recv)
OTHER_BINDINGS(MPI_Irecv, mpi_irecv)
OTHER_BINDINGS(MPI_Recv_init, mpi_recv_init)
OTHER_BINDINGS(MPI_Mrecv, mpi_mrecv)
OTHER_BINDINGS(MPI_Imrecv, mpi_imrecv)
OTHER_BINDINGS(MPI_Sendrecv, mpi_sendrecv)
OTHER_BINDINGS(MPI_Sendrecv_replace, mpi_sendrecv_replace)
FORTRAN(GAP_UNTRACED_BINDING, mpi_wait)
FORTRAN(GAP_UNTRACED_BINDING, mpi_waitall)
FORTRAN(GAP_UNTRACED_BINDING, mpi_waitany)
FORTRAN(GAP_UNTRACED_BINDING, mpi_waitsome)
FORTRAN(GAP_UNTRACED_BINDING, mpi_test)
FORTRAN(GAP_UNTRACED_BINDING, mpi_testall)
FORTRAN(GAP_UNTRACED_BINDING, mpi_testany)
FORTRAN(GAP_UNTRACED_BINDING, mpi_testsome)

OTHER_BINDINGS(MPI_Barrier, mpi_barrier)
OTHER_BINDINGS(MPI_Bcast, mpi_bcast)
OTHER_BINDINGS(MPI_Reduce, mpi_reduce)
OTHER_BINDINGS(MPI_Allreduce, mpi_allreduce)
OTHER_BINDINGS(MPI_Gather, mpi_gather)
OTHER_BINDINGS(MPI_Gatherv, mpi_gatherv)
OTHER_BINDINGS(MPI_Scatter, mpi_scatter)
OTHER_BINDINGS(MPI_Scatterv, mpi_scatterv)
OTHER_BINDINGS(MPI_Allgather, mpi_allgather)
OTHER_BINDINGS(MPI_Allgatherv, mpi_allgatherv)
OTHER_BINDINGS(MPI_Alltoall, mpi_alltoall)
OTHER_BINDINGS(MPI_Alltoallv, mpi_alltoallv)
// clang-format on
