#include "send_buffers.h"

#include <stdlib.h>

struct watched_send {
  watched_send *next;
  int64_t number;
  buffer payload;
  uint32_t digest;
};

// Another thread may have completed a shared handle, and freed its buffer.
static bool has_one_thread(void) {
  return !newest_stream()->next;
}

void watch_send(watched_send **sends, message send) {
  watched_send *watched = send.digest && has_one_thread() ? malloc(sizeof *watched) : NULL;
  if (!watched) return;
  *watched = (watched_send){*sends, send.number, hold_buffer(send.payload), send.digest};
  *sends = watched;
}

void check_sends(call *c, watched_send **sends) {
  if (!has_one_thread()) return;
  for (const watched_send *send = *sends; send; send = send->next) {
    if (add_buffer(0, send->payload) != send->digest)
      record_reference(c, NOTE_BUFFER_CHANGED, send->number);
  }
  forget_sends(sends);
}

void forget_sends(watched_send **sends) {
  for (watched_send *send; has_one_thread() && (send = *sends); free(send)) {
    *sends = send->next;
    release_buffer(&send->payload);
  }
}
