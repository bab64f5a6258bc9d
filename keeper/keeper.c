// Starts commands for the runner, one at a time, and does for each what Java cannot ask of Linux:
// it gives the command a process group, adopts and ends its orphans, and ends it if the runner
// dies. It also times the command, so that no pause of the JVM counts.
//
// usage: reprise-keep [PROCESSOR...]
//
// An order on standard input is a letter. START is followed by a length of ten digits, and then by
// the fields of `command` below, each ended by NUL. END asks the command to end. The answer is a
// line with the fields of `ending`, or with REFUSED and a reason. TICKs come before it, if wanted.
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { START = 's', END = 'e', TICK = '.', REFUSED = '!', LENGTH_DIGITS = 10 };

// A scheduler that suspends the job stops this process too, so a late tick is time that the command
// did not have. A busy machine alone does not delay a sleeping process for a second.
enum { TICK_US = 250000, LATEST_TICK_US = 1000000 };

// A launcher that is asked first removes its temporary files, and ends its ranks on other nodes.
enum { TERM_TO_KILL_US = 5000000 };

typedef struct {
  // 0 for none.
  long long limit_us;
  // "t" for ticks, and "a" for fixed addresses.
  const char *flags;
  const char *folder, *input, *output, *errors, *program;
  // The first is preceded by its length. The second has NAME=VALUE for what is not inherited.
  char **words, **settings;
} command;

typedef struct {
  int exit_code;
  long long started_us, elapsed_us, suspended_us;
  bool has_timed_out;
} ending;

static int signals;

// By a signal, or since the runner is gone.
static bool is_dismissed;

static long long microseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static bool read_fully(char *bytes, size_t size) {
  for (ssize_t got; size > 0; bytes += got, size -= (size_t)got) {
    if ((got = read(STDIN_FILENO, bytes, size)) <= 0) return false;
  }
  return true;
}

// Returns the runner's next order, or 0 after a signal or that time. A negative time is for ever.
static char await_news(long long wait_us) {
  struct pollfd sources[] = {{signals, POLLIN, 0}, {is_dismissed ? -1 : STDIN_FILENO, POLLIN, 0}};
  struct timespec wait = {wait_us / 1000000, wait_us % 1000000 * 1000};
  struct signalfd_siginfo signal;
  char order = 0;
  ppoll(sources, 2, wait_us < 0 ? NULL : &wait, NULL);
  while (sources[0].revents && read(signals, &signal, sizeof signal) > 0) {
    is_dismissed |= signal.ssi_signo != SIGCHLD;
  }
  if (sources[1].revents && !read_fully(&order, 1)) is_dismissed = true;
  return order;
}

static _Noreturn void become(const command *asked, const int streams[3]) {
  sigset_t none;
  sigemptyset(&none);
  setpgid(0, 0);
  // If this process is killed, the command is at least asked to end.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // A shell has these ignored for what it starts in the background, and at the prompt they are not.
  signal(SIGINT, SIG_DFL);
  signal(SIGQUIT, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);
  for (int i = 0; i < 3; i++) dup2(streams[i], i);
  // Some containers forbid that, and the command then runs without.
  if (strchr(asked->flags, 'a')) personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  for (char **setting = asked->settings; *setting; setting++) putenv(*setting);
  if (chdir(asked->folder)) err(126, "%s", asked->folder);
  execvp(asked->program, asked->words);
  err(errno == ENOENT ? 127 : 126, "%s", asked->program);
}

static bool is_child(const char *id) {
  char path[300], status[128] = "";
  snprintf(path, sizeof path, "/proc/%s/stat", id);
  int file = open(path, O_RDONLY);
  const char *after_name = read(file, status, sizeof status - 1) > 0 ? strrchr(status, ')') : NULL;
  close(file);
  return after_name && atoi(after_name + strlen(") S ")) == getpid();
}

// Whatever the command has left is a child of this process, or becomes one when its parent ends.
// One that cannot be killed, as in a hung file system, is left after a while.
static void end_orphans(void) {
  long long deadline_us = microseconds(CLOCK_MONOTONIC) + TERM_TO_KILL_US;
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    DIR *processes = opendir("/proc");
    if (!processes) return;
    for (struct dirent *entry; (entry = readdir(processes));) {
      if (atoi(entry->d_name) > 0 && is_child(entry->d_name)) kill(atoi(entry->d_name), SIGKILL);
    }
    closedir(processes);
    if (microseconds(CLOCK_MONOTONIC) > deadline_us) return;
    usleep(1000);
  }
}

// Orphans are reaped as they end, since a script may wait until one is gone.
static bool has_ended(pid_t child, ending *result) {
  int status;
  for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended != child) continue;
    result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return true;
  }
  return false;
}

// A runner that is stopped reads nothing, and a full pipe must not stop the timing.
static void tick(void) {
  struct pollfd runner = {STDOUT_FILENO, POLLOUT, 0};
  if (poll(&runner, 1, 0) > 0) (void)!write(STDOUT_FILENO, &(char){TICK}, 1);
}

static void watch(pid_t child, const command *asked, long long last_us, ending *result) {
  long long deadline_us = asked->limit_us, ticked_us = 0;
  for (bool is_asked_to_end = false;;) {
    long long left_us = deadline_us - result->elapsed_us;
    char order = await_news(left_us > 0 && left_us < TICK_US ? left_us : TICK_US);
    long long passed_us = microseconds(CLOCK_MONOTONIC) - last_us;
    long long lost_us = passed_us > LATEST_TICK_US ? passed_us - TICK_US : 0;
    last_us += passed_us;
    result->suspended_us += lost_us;
    result->elapsed_us += passed_us - lost_us;
    if (has_ended(child, result)) return;
    bool is_late = deadline_us > 0 && result->elapsed_us >= deadline_us;
    if (is_asked_to_end && is_late) {
      kill(-child, SIGKILL);
      kill(child, SIGKILL);
    } else if (!is_asked_to_end && (is_late || is_dismissed || order == END)) {
      kill(-child, SIGTERM);
      result->has_timed_out = is_late;
      is_asked_to_end = true;
      deadline_us = result->elapsed_us + TERM_TO_KILL_US;
    } else if (strchr(asked->flags, 't') && result->elapsed_us - ticked_us >= TICK_US) {
      ticked_us = result->elapsed_us;
      tick();
    }
  }
}

static void run(const command *asked) {
  const char *paths[] = {asked->input, asked->output, asked->errors};
  int streams[3], opened = 0;
  for (; opened < 3; opened++) {
    int mode = opened ? O_WRONLY | O_CREAT | O_TRUNC : O_RDONLY;
    if ((streams[opened] = open(paths[opened], mode | O_CLOEXEC, 0666)) < 0) break;
  }
  ending result = {.started_us = microseconds(CLOCK_REALTIME)};
  long long start_us = microseconds(CLOCK_MONOTONIC);
  pid_t child = opened == 3 ? fork() : -1;
  if (child == 0) become(asked, streams);
  int error = errno;
  while (opened > 0) close(streams[--opened]);
  if (child < 0) {
    dprintf(STDOUT_FILENO, "%c%s\n", REFUSED, strerror(error));
    return;
  }
  setpgid(child, child);
  watch(child, asked, start_us, &result);
  kill(-child, SIGKILL);
  end_orphans();
  if (is_dismissed) return;
  dprintf(STDOUT_FILENO, "%d %lld %lld %lld %d\n", result.exit_code, result.started_us,
          result.elapsed_us, result.suspended_us, result.has_timed_out);
}

static void take_command(void) {
  char length[LENGTH_DIGITS + 1] = "";
  if (!read_fully(length, LENGTH_DIGITS)) exit(EXIT_FAILURE);
  size_t size = strtoul(length, NULL, 10), count = 0;
  char *text = malloc(size), **fields = calloc(size + 1, sizeof *fields);
  if (!text || !fields || !read_fully(text, size)) exit(EXIT_FAILURE);
  for (char *field = text; field < text + size; field += strlen(field) + 1) fields[count++] = field;
  // The words move over their length, which leaves a place for the NULL after them.
  char **words = fields + 7;
  size_t word_count = strtoul(*words, NULL, 10);
  memmove(words, words + 1, word_count * sizeof *words);
  words[word_count] = NULL;
  run(&(command){atoll(fields[0]), fields[1], fields[2], fields[3], fields[4], fields[5], fields[6],
                 words, words + word_count + 1});
  free(fields);
  free(text);
}

static void keep_to(int count, char **processors) {
  enum { MOST_PROCESSORS = 8192 };
  cpu_set_t *set = CPU_ALLOC(MOST_PROCESSORS);
  size_t size = CPU_ALLOC_SIZE(MOST_PROCESSORS);
  CPU_ZERO_S(size, set);
  for (int i = 0; i < count; i++) CPU_SET_S(atoi(processors[i]), size, set);
  if (sched_setaffinity(0, size, set)) err(EXIT_FAILURE, "its processors");
  CPU_FREE(set);
}

int main(int count, char **arguments) {
  static const int HANDLED[] = {SIGCHLD, SIGINT,  SIGTERM, SIGHUP,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE};
  sigset_t handled;
  sigemptyset(&handled);
  for (size_t i = 0; i < sizeof HANDLED / sizeof *HANDLED; i++) sigaddset(&handled, HANDLED[i]);
  sigprocmask(SIG_BLOCK, &handled, NULL);
  signals = signalfd(-1, &handled, SFD_NONBLOCK | SFD_CLOEXEC);
  if (signals < 0) err(EXIT_FAILURE, "signalfd");
  // In a process group of its own, it outlives a kill of the runner's.
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (count > 1) keep_to(count - 1, arguments + 1);
  while (!is_dismissed) {
    if (await_news(-1) == START && !is_dismissed) take_command();
  }
  return 128 + SIGTERM;
}
