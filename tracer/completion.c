// Wrappers of the calls that start, complete, cancel and free requests.
#include <stdlib.h>
#include <string.h>

#include "requests.h"
#include "trace_file.h"

// The handles from before a call, and statuses for a program that ignores them. Traced calls never
// overlap, so one set serves them all.
static MPI_Request *saved;
static MPI_Status *spare_statuses;
static size_t room;

static void save_handles(call *c, int count, const MPI_Request *requests) {
  if (!c->traced || count <= 0) return;
  if ((size_t)count > room) {
    free(saved);
    free(spare_statuses);
    room = 2 * (size_t)count;
    saved = malloc(room * sizeof *saved);
    spare_statuses = malloc(room * sizeof *spare_statuses);
    if (!saved || !spare_statuses) {
      room = 0;
      trace_cut_short("out of memory");
      call_end(c, MPI_SUCCESS);
      c->traced = false;
      return;
    }
  }
  memcpy(saved, requests, (size_t)count * sizeof *saved);
}

static MPI_Status *ensure_statuses(const call *c, int count, MPI_Status *statuses) {
  return c->traced && count > 0 && statuses == MPI_STATUSES_IGNORE ? spare_statuses : statuses;
}

static void complete_all(call *c, int count, const MPI_Status *statuses) {
  for (int i = 0; i < count; i++) request_completed(c, saved[i], &statuses[i]);
}

static void complete_some(call *c, int count, const int *indices, const MPI_Status *statuses) {
  if (count == MPI_UNDEFINED) return;
  for (int i = 0; i < count; i++) request_completed(c, saved[indices[i]], &statuses[i]);
}

static void complete_any(call *c, int index, const MPI_Status *status) {
  if (index != MPI_UNDEFINED) request_completed(c, saved[index], status);
}

int MPI_Start(MPI_Request *request) {
  call c = BEGIN_CALL();
  save_handles(&c, 1, request);
  int result = PMPI_Start(request);
  if (call_returned(&c, result)) request_started(&c, saved[0], *request);
  return call_end(&c, result);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  call c = BEGIN_CALL();
  save_handles(&c, count, requests);
  int result = PMPI_Startall(count, requests);
  if (call_returned(&c, result)) {
    for (int i = 0; i < count; i++) request_started(&c, saved[i], requests[i]);
  }
  return call_end(&c, result);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  save_handles(&c, 1, request);
  int result = PMPI_Wait(request, status);
  if (call_returned(&c, result)) complete_all(&c, 1, status);
  return call_end(&c, result);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  save_handles(&c, 1, request);
  int result = PMPI_Test(request, done, status);
  if (call_returned(&c, result) && poll_succeeded(&c, *done)) complete_all(&c, 1, status);
  return call_end(&c, result);
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  call c = BEGIN_CALL();
  save_handles(&c, count, requests);
  statuses = ensure_statuses(&c, count, statuses);
  int result = PMPI_Waitall(count, requests, statuses);
  if (call_returned(&c, result)) complete_all(&c, count, statuses);
  return call_end(&c, result);
}

int MPI_Testall(int count, MPI_Request requests[], int *done, MPI_Status statuses[]) {
  call c = BEGIN_CALL();
  save_handles(&c, count, requests);
  statuses = ensure_statuses(&c, count, statuses);
  int result = PMPI_Testall(count, requests, done, statuses);
  if (call_returned(&c, result) && poll_succeeded(&c, *done)) complete_all(&c, count, statuses);
  return call_end(&c, result);
}

int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  save_handles(&c, count, requests);
  int result = PMPI_Waitany(count, requests, index, status);
  if (call_returned(&c, result)) complete_any(&c, *index, status);
  return call_end(&c, result);
}

int MPI_Testany(int count, MPI_Request requests[], int *index, int *done, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  save_handles(&c, count, requests);
  int result = PMPI_Testany(count, requests, index, done, status);
  if (call_returned(&c, result) && poll_succeeded(&c, *done)) complete_any(&c, *index, status);
  return call_end(&c, result);
}

int MPI_Waitsome(int count, MPI_Request requests[], int *done, int indices[],
                 MPI_Status statuses[]) {
  call c = BEGIN_CALL();
  save_handles(&c, count, requests);
  statuses = ensure_statuses(&c, count, statuses);
  int result = PMPI_Waitsome(count, requests, done, indices, statuses);
  if (call_returned(&c, result)) complete_some(&c, *done, indices, statuses);
  return call_end(&c, result);
}

int MPI_Testsome(int count, MPI_Request requests[], int *done, int indices[],
                 MPI_Status statuses[]) {
  call c = BEGIN_CALL();
  save_handles(&c, count, requests);
  statuses = ensure_statuses(&c, count, statuses);
  int result = PMPI_Testsome(count, requests, done, indices, statuses);
  if (call_returned(&c, result) && poll_succeeded(&c, *done != 0)) {
    complete_some(&c, *done, indices, statuses);
  }
  return call_end(&c, result);
}

int MPI_Request_get_status(MPI_Request request, int *done, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Request_get_status(request, done, status);
  if (call_returned(&c, result) && poll_succeeded(&c, *done)) request_observed(request, status);
  return call_end(&c, result);
}

int MPI_Cancel(MPI_Request *request) {
  call c = BEGIN_CALL();
  int result = PMPI_Cancel(request);
  if (call_returned(&c, result)) request_cancelling(*request);
  return call_end(&c, result);
}

int MPI_Request_free(MPI_Request *request) {
  call c = BEGIN_CALL();
  int result = c.traced ? request_free(request) : PMPI_Request_free(request);
  call_returned(&c, result);
  return call_end(&c, result);
}
