// Turns the lines of Otf2Records.java into an OTF2 archive, through the OTF2 library (3.0 or
// later). usage: writer FOLDER <LINES
//
//   W ranks                  the size of the world
//   F name role operation    the next region, from 1; 0 is the program
//   G size member...         the next communicator, from 0
//   L rank thread            the location of the events that follow
//   E, X time region         enter, exit
//   S, R time peer communicator tag bytes request    a blocking send or receive
//   s, r                     the same for a non-blocking one, at its start and at its end
//   p, d time request        a receive is posted; a send is done
//   B, b time request        a blocking or non-blocking collective begins
//   C, c time region communicator root bytes request    it ends
#include <inttypes.h>
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REGIONS = 4096, EVENT_CHUNK = 1 << 20, DEFINITION_CHUNK = 16 << 20 };

// The lines spell OTF2's constants without their prefixes. Each list has them at their values.
#define ROLE(word) [OTF2_REGION_ROLE_##word] = #word
#define OPERATION(word) [OTF2_COLLECTIVE_OP_##word] = #word

static const char *const ROLES[UINT8_MAX] = {ROLE(POINT2POINT),  ROLE(BARRIER),
                                             ROLE(COLL_ONE2ALL), ROLE(COLL_ALL2ONE),
                                             ROLE(COLL_ALL2ALL), ROLE(COLL_OTHER)};

static const char *const OPERATIONS[UINT8_MAX] = {
    OPERATION(BARRIER),   OPERATION(BCAST),          OPERATION(SCATTER),
    OPERATION(SCATTERV),  OPERATION(GATHER),         OPERATION(GATHERV),
    OPERATION(ALLGATHER), OPERATION(ALLGATHERV),     OPERATION(ALLTOALL),
    OPERATION(ALLTOALLV), OPERATION(ALLTOALLW),      OPERATION(ALLREDUCE),
    OPERATION(REDUCE),    OPERATION(REDUCE_SCATTER), OPERATION(REDUCE_SCATTER_BLOCK),
    OPERATION(SCAN),      OPERATION(EXSCAN),         OPERATION(CREATE_HANDLE)};

typedef struct {
  char name[64];
  OTF2_RegionRole role;
  OTF2_CollectiveOp operation;
} region;

typedef struct {
  uint32_t size;
  uint64_t *members;
} group;

typedef struct {
  uint64_t id, events;
} location;

static OTF2_Archive *archive;
static OTF2_EvtWriter *events;
static OTF2_GlobalDefWriter *definitions;
static region regions[MOST_REGIONS] = {{.name = "program", .role = OTF2_REGION_ROLE_FUNCTION}};
static group *groups;
static location *locations;
static uint32_t ranks, region_count = 1, group_count, location_count;
static uint64_t last_time;

static void require(int is_met, const char *otherwise) {
  if (is_met) return;
  fprintf(stderr, "%s\n", otherwise);
  exit(1);
}

static void check(OTF2_ErrorCode code) {
  require(code == OTF2_SUCCESS, code == OTF2_SUCCESS ? "" : OTF2_Error_GetDescription(code));
}

static void *resize(void *memory, size_t count, size_t size) {
  memory = reallocarray(memory, count, size);
  require(memory != NULL, "there is not enough memory");
  return memory;
}

static int64_t next_number(void) {
  int64_t number;
  require(scanf("%" SCNd64, &number) == 1, "a number is missing");
  return number;
}

static uint8_t next_constant(const char *const words[UINT8_MAX]) {
  char word[64];
  require(scanf("%63s", word) == 1, "a word is missing");
  uint8_t value = 0;
  while (value < UINT8_MAX && (!words[value] || strcmp(words[value], word))) value++;
  require(value < UINT8_MAX, "a function is of a kind that OTF2 does not have");
  return value;
}

static void read_region(void) {
  require(region_count < MOST_REGIONS, "there are too many functions");
  region *added = &regions[region_count++];
  require(scanf("%63s", added->name) == 1, "a function's name is missing");
  added->role = next_constant(ROLES);
  added->operation = next_constant(OPERATIONS);
}

static void close_location(void) {
  if (!events) return;
  check(OTF2_EvtWriter_GetNumberOfEvents(events, &locations[location_count - 1].events));
  check(OTF2_Archive_CloseEvtWriter(archive, events));
}

static void read_location(void) {
  close_location();
  uint64_t rank = next_number(), thread = next_number();
  locations = resize(locations, ++location_count, sizeof *locations);
  locations[location_count - 1].id = thread << 32 | rank;
  events = OTF2_Archive_GetEvtWriter(archive, thread << 32 | rank);
}

static void read_group(void) {
  groups = resize(groups, ++group_count, sizeof *groups);
  group *added = &groups[group_count - 1];
  added->size = next_number();
  added->members = resize(NULL, added->size, sizeof *added->members);
  for (uint32_t i = 0; i < added->size; i++) added->members[i] = next_number();
}

static OTF2_ErrorCode read_message(char kind, uint64_t time) {
  uint32_t peer = next_number(), communicator = next_number(), tag = next_number();
  uint64_t bytes = next_number(), request = next_number();
  switch (kind) {
    case 'S':
      return OTF2_EvtWriter_MpiSend(events, NULL, time, peer, communicator, tag, bytes);
    case 'R':
      return OTF2_EvtWriter_MpiRecv(events, NULL, time, peer, communicator, tag, bytes);
    case 's':
      return OTF2_EvtWriter_MpiIsend(events, NULL, time, peer, communicator, tag, bytes, request);
    default:
      return OTF2_EvtWriter_MpiIrecv(events, NULL, time, peer, communicator, tag, bytes, request);
  }
}

static OTF2_ErrorCode read_collective_end(char kind, uint64_t time) {
  OTF2_CollectiveOp operation = regions[next_number()].operation;
  uint32_t communicator = next_number(), root = next_number();
  uint64_t bytes = next_number(), request = next_number();
  return kind == 'C'
             ? OTF2_EvtWriter_MpiCollectiveEnd(events, NULL, time, operation, communicator, root,
                                               bytes, bytes)
             : OTF2_EvtWriter_NonBlockingCollectiveComplete(
                   events, NULL, time, operation, communicator, root, bytes, bytes, request);
}

static OTF2_ErrorCode read_event(char kind) {
  uint64_t time = next_number();
  if (time > last_time) last_time = time;
  if (strchr("SRsr", kind)) return read_message(kind, time);
  if (strchr("Cc", kind)) return read_collective_end(kind, time);
  uint64_t subject = next_number();
  switch (kind) {
    case 'E':
      return OTF2_EvtWriter_Enter(events, NULL, time, subject);
    case 'X':
      return OTF2_EvtWriter_Leave(events, NULL, time, subject);
    case 'p':
      return OTF2_EvtWriter_MpiIrecvRequest(events, NULL, time, subject);
    case 'd':
      return OTF2_EvtWriter_MpiIsendComplete(events, NULL, time, subject);
    case 'B':
      return OTF2_EvtWriter_MpiCollectiveBegin(events, NULL, time);
    case 'b':
      return OTF2_EvtWriter_NonBlockingCollectiveRequest(events, NULL, time, subject);
    default:
      return OTF2_ERROR_INVALID_RECORD;
  }
}

static void read_lines(void) {
  for (char kind; scanf(" %c", &kind) == 1;) {
    if (kind == 'W') {
      ranks = next_number();
    } else if (kind == 'F') {
      read_region();
    } else if (kind == 'G') {
      read_group();
    } else if (kind == 'L') {
      read_location();
    } else {
      check(read_event(kind));
    }
  }
  close_location();
}

static OTF2_StringRef define_text(const char *text) {
  static OTF2_StringRef next;
  check(OTF2_GlobalDefWriter_WriteString(definitions, next, text));
  return next++;
}

static OTF2_StringRef define_numbered(const char *noun, uint32_t number) {
  char text[64];
  snprintf(text, sizeof text, "%s %" PRIu32, noun, number);
  return define_text(text);
}

static void define_locations(void) {
  OTF2_StringRef machine = define_text("machine");
  check(OTF2_GlobalDefWriter_WriteSystemTreeNode(definitions, 0, machine, machine,
                                                 OTF2_UNDEFINED_SYSTEM_TREE_NODE));
  for (uint32_t rank = 0; rank < ranks; rank++) {
    check(OTF2_GlobalDefWriter_WriteLocationGroup(definitions, rank, define_numbered("rank", rank),
                                                  OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                  OTF2_UNDEFINED_LOCATION_GROUP));
  }
  for (const location *each = locations; each < locations + location_count; each++) {
    check(OTF2_GlobalDefWriter_WriteLocation(
        definitions, each->id, define_numbered("thread", each->id >> 32),
        OTF2_LOCATION_TYPE_CPU_THREAD, each->events, (uint32_t)each->id));
  }
}

static void define_regions(OTF2_StringRef nothing) {
  for (uint32_t i = 0; i < region_count; i++) {
    OTF2_StringRef name = define_text(regions[i].name);
    check(OTF2_GlobalDefWriter_WriteRegion(definitions, i, name, name, nothing, regions[i].role,
                                           i ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER,
                                           OTF2_REGION_FLAG_NONE, nothing, 0, 0));
  }
}

// Group 0 says which location each rank of the world is, and has the world's own numbers.
static void define_communicators(OTF2_StringRef nothing) {
  check(OTF2_GlobalDefWriter_WriteGroup(definitions, 0, nothing, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                        OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, ranks,
                                        groups[0].members));
  for (uint32_t i = 0; i < group_count; i++) {
    OTF2_StringRef name = i ? define_numbered("communicator", i) : define_text("MPI_COMM_WORLD");
    check(OTF2_GlobalDefWriter_WriteGroup(definitions, i + 1, nothing, OTF2_GROUP_TYPE_COMM_GROUP,
                                          OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, groups[i].size,
                                          groups[i].members));
    check(OTF2_GlobalDefWriter_WriteComm(definitions, i, name, i + 1, OTF2_UNDEFINED_COMM,
                                         OTF2_COMM_FLAG_NONE));
  }
}

static void write_definitions(void) {
  // Readers expect a file of local definitions for each location, even an empty one.
  check(OTF2_Archive_OpenDefFiles(archive));
  for (uint32_t i = 0; i < location_count; i++) {
    check(
        OTF2_Archive_CloseDefWriter(archive, OTF2_Archive_GetDefWriter(archive, locations[i].id)));
  }
  check(OTF2_Archive_CloseDefFiles(archive));
  definitions = OTF2_Archive_GetGlobalDefWriter(archive);
  check(OTF2_GlobalDefWriter_WriteClockProperties(definitions, 1000000000, 0, last_time + 1,
                                                  OTF2_UNDEFINED_TIMESTAMP));
  OTF2_StringRef nothing = define_text("");
  define_locations();
  define_regions(nothing);
  define_communicators(nothing);
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location_id,
                                   void *caller, bool is_final) {
  (void)data, (void)type, (void)location_id, (void)caller, (void)is_final;
  return OTF2_FLUSH;
}

int main(int count, char **arguments) {
  static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
  require(count == 2, "usage: writer FOLDER <LINES");
  archive = OTF2_Archive_Open(arguments[1], "traces", OTF2_FILEMODE_WRITE, EVENT_CHUNK,
                              DEFINITION_CHUNK, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  require(archive != NULL, "the archive cannot be made");
  check(OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL));
  check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
  check(OTF2_Archive_SetCreator(archive, "Reprise"));
  check(OTF2_Archive_OpenEvtFiles(archive));
  read_lines();
  check(OTF2_Archive_CloseEvtFiles(archive));
  write_definitions();
  check(OTF2_Archive_Close(archive));
}
