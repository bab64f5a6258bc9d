// Wrappers of the calls that send, receive and probe.
#include "requests.h"
#include "table.h"

// Messages that a matched probe has claimed and no receive has taken yet.
static table claimed = TABLE_OF(message);

#define SEND_MODE(blocking, immediate, persistent)                                             \
  int MPI_##blocking(const void *data, int count, MPI_Datatype type, int to, int tag,          \
                     MPI_Comm comm) {                                                          \
    call c = BEGIN_CALL();                                                                     \
    int result = PMPI_##blocking(data, count, type, to, tag, comm);                            \
    if (call_returned(&c, result)) message_post(&c, outgoing(&c, count, type, to, tag, comm)); \
    return call_end(&c, result);                                                               \
  }                                                                                            \
  int MPI_##immediate(const void *data, int count, MPI_Datatype type, int to, int tag,         \
                      MPI_Comm comm, MPI_Request *request) {                                   \
    call c = BEGIN_CALL();                                                                     \
    int result = PMPI_##immediate(data, count, type, to, tag, comm, request);                  \
    if (call_returned(&c, result)) {                                                           \
      request_posted(*request, message_post(&c, outgoing(&c, count, type, to, tag, comm)));    \
    }                                                                                          \
    return call_end(&c, result);                                                               \
  }                                                                                            \
  int MPI_##persistent(const void *data, int count, MPI_Datatype type, int to, int tag,        \
                       MPI_Comm comm, MPI_Request *request) {                                  \
    call c = BEGIN_CALL();                                                                     \
    int result = PMPI_##persistent(data, count, type, to, tag, comm, request);                 \
    if (call_returned(&c, result)) {                                                           \
      request_prepared(*request, outgoing(&c, count, type, to, tag, comm));                    \
    }                                                                                          \
    return call_end(&c, result);                                                               \
  }

SEND_MODE(Send, Isend, Send_init)
SEND_MODE(Bsend, Ibsend, Bsend_init)
SEND_MODE(Ssend, Issend, Ssend_init)
SEND_MODE(Rsend, Irsend, Rsend_init)

static void receive_at_once(call *c, int from, int tag, MPI_Comm comm, const MPI_Status *status) {
  message m = message_post(c, incoming(c, from, tag, comm));
  message_received(c, &m, status);
}

int MPI_Recv(void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Recv(data, count, type, from, tag, comm, status);
  if (call_returned(&c, result)) receive_at_once(&c, from, tag, comm, status);
  return call_end(&c, result);
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request) {
  call c = BEGIN_CALL();
  int result = PMPI_Irecv(data, count, type, from, tag, comm, request);
  if (call_returned(&c, result)) {
    request_posted(*request, message_post(&c, incoming(&c, from, tag, comm)));
  }
  return call_end(&c, result);
}

int MPI_Recv_init(void *data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request *request) {
  call c = BEGIN_CALL();
  int result = PMPI_Recv_init(data, count, type, from, tag, comm, request);
  if (call_returned(&c, result)) request_prepared(*request, incoming(&c, from, tag, comm));
  return call_end(&c, result);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from,
                             in_tag, comm, status);
  if (call_returned(&c, result)) {
    message_post(&c, outgoing(&c, out_count, out_type, to, out_tag, comm));
    receive_at_once(&c, from, in_tag, comm, status);
  }
  return call_end(&c, result);
}

int MPI_Sendrecv_replace(void *data, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Sendrecv_replace(data, count, type, to, out_tag, from, in_tag, comm, status);
  if (call_returned(&c, result)) {
    message_post(&c, outgoing(&c, count, type, to, out_tag, comm));
    receive_at_once(&c, from, in_tag, comm, status);
  }
  return call_end(&c, result);
}

static void probed(call *c, int from, int tag, MPI_Comm comm, const MPI_Status *status) {
  message m = incoming(c, from, tag, comm);
  message_probed(c, &m, status);
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Probe(from, tag, comm, status);
  if (call_returned(&c, result)) probed(&c, from, tag, comm, status);
  return call_end(&c, result);
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Iprobe(from, tag, comm, found, status);
  if (call_returned(&c, result) && poll_succeeded(&c, *found)) probed(&c, from, tag, comm, status);
  return call_end(&c, result);
}

static void claim(call *c, message wanted, MPI_Message handle, const MPI_Status *status) {
  message m = message_post(c, wanted);
  message_resolved(&m, status);
  table_put(&claimed, HANDLE_KEY(handle), &m);
}

static message take_claimed(MPI_Message handle) {
  const message *found = table_find(&claimed, HANDLE_KEY(handle));
  message m = found ? *found : (message){.real = false};
  table_remove(&claimed, HANDLE_KEY(handle));
  return m;
}

int MPI_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message *handle, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Mprobe(from, tag, comm, handle, status);
  if (call_returned(&c, result)) claim(&c, incoming(&c, from, tag, comm), *handle, status);
  return call_end(&c, result);
}

int MPI_Improbe(int from, int tag, MPI_Comm comm, int *found, MPI_Message *handle,
                MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  int result = PMPI_Improbe(from, tag, comm, found, handle, status);
  if (call_returned(&c, result) && poll_succeeded(&c, *found)) {
    claim(&c, incoming(&c, from, tag, comm), *handle, status);
  }
  return call_end(&c, result);
}

int MPI_Mrecv(void *data, int count, MPI_Datatype type, MPI_Message *handle, MPI_Status *status) {
  call c = BEGIN_CALL();
  ENSURE_STATUS(status);
  MPI_Message before = *handle;
  int result = PMPI_Mrecv(data, count, type, handle, status);
  if (call_returned(&c, result)) {
    message m = take_claimed(before);
    message_received(&c, &m, status);
  }
  return call_end(&c, result);
}

int MPI_Imrecv(void *data, int count, MPI_Datatype type, MPI_Message *handle,
               MPI_Request *request) {
  call c = BEGIN_CALL();
  MPI_Message before = *handle;
  int result = PMPI_Imrecv(data, count, type, handle, request);
  if (call_returned(&c, result)) request_posted(*request, take_claimed(before));
  return call_end(&c, result);
}
