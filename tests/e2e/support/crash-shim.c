// Preloaded into the daemon by crash.js. Once the file $FAULT_ARMED exists, it counts the calls that change something
// on disk or start a process. At the one numbered $FAULT_STEP it writes that call's name to the file, and then kills the
// daemon or, if $FAULT_ERRNO is set, fails the call.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t daemon_pid;
static atomic_int steps;
static atomic_int last_written = -1;

__attribute__((constructor)) static void note_daemon(void) { daemon_pid = getpid(); }

static int faults(const char* call) {
  const char* armed = getenv("FAULT_ARMED");
  last_written = -1;
  if (getpid() != daemon_pid || !armed || access(armed, F_OK) != 0 || ++steps != atoi(getenv("FAULT_STEP"))) return 0;
  const int report = open(armed, O_WRONLY | O_CLOEXEC);
  syscall(SYS_write, report, call, strlen(call));
  close(report);
  if (!getenv("FAULT_ERRNO")) kill(daemon_pid, SIGKILL);
  errno = atoi(getenv("FAULT_ERRNO"));
  return 1;
}

// Writes in a row to one file are one step, or SQLite's pages would make most of them.
static int write_faults(int file) {
  struct stat status;
  if (file <= STDERR_FILENO || file == last_written || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  if (faults("write")) return 1;
  last_written = file;
  return 0;
}

#define WRAP(type, name, fails, parameters, ...) \
  type name parameters { return fails ? -1 : ((type(*) parameters)dlsym(RTLD_NEXT, #name))(__VA_ARGS__); }
#define STEP(name, parameters, ...) WRAP(int, name, faults(#name), parameters, __VA_ARGS__)

typedef const char* Path;

WRAP(ssize_t, write, write_faults(f), (int f, const void* b, size_t n), f, b, n)
WRAP(ssize_t, pwrite, write_faults(f), (int f, const void* b, size_t n, off_t o), f, b, n, o)
WRAP(ssize_t, pwrite64, write_faults(f), (int f, const void* b, size_t n, off64_t o), f, b, n, o)
STEP(fsync, (int f), f)
STEP(fdatasync, (int f), f)
STEP(syncfs, (int f), f)
STEP(fchmod, (int f, mode_t m), f, m)
STEP(mkdirat, (int d, Path p, mode_t m), d, p, m)
STEP(rmdir, (Path p), p)
STEP(unlink, (Path p), p)
STEP(unlinkat, (int d, Path p, int o), d, p, o)
STEP(link, (Path p, Path q), p, q)
STEP(linkat, (int d, Path p, int e, Path q, int o), d, p, e, q, o)
STEP(symlinkat, (Path t, int d, Path p), t, d, p)
STEP(rename, (Path p, Path q), p, q)
STEP(renameat, (int d, Path p, int e, Path q), d, p, e, q)
STEP(renameat2, (int d, Path p, int e, Path q, unsigned o), d, p, e, q, o)
// The C library declares it as variadic; the last argument is the one that Banyan adds.
STEP(__clone, (int (*f)(void*), void* s, int o, void* a, int* p), f, s, o, a, p)
