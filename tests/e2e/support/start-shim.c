// Preloaded into Banyan, to make the start of a thread or of a sandbox go wrong at a chosen moment.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// Once the file ARMED exists, thread number FAILING_THREAD cannot be started, and the file is removed.
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*work)(void*), void* argument) {
  static atomic_int count;
  const char* armed = getenv("ARMED");
  if (armed && access(armed, F_OK) == 0 && ++count == atoi(getenv("FAILING_THREAD"))) {
    unlink(armed);
    return EAGAIN;
  }
  return ((__typeof__(pthread_create)*)dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, work, argument);
}

// As a sandbox is started with an argument that holds VANISH_FOR, VANISHING is moved to VANISHED, unless that exists.
// With LEAVES_LINK, a link to it takes its place.
int execve(const char* program, char* const argv[], char* const envp[]) {
  const char* word = getenv("VANISH_FOR");
  const int is_sandbox = argv[1] && (strcmp(argv[1], "--namespaces") == 0 || strcmp(argv[1], "--resident") == 0);
  for (int i = 0; word && is_sandbox && argv[i]; ++i) {
    if (!strstr(argv[i], word)) continue;
    renameat2(AT_FDCWD, getenv("VANISHING"), AT_FDCWD, getenv("VANISHED"), RENAME_NOREPLACE);
    if (getenv("LEAVES_LINK") && symlink(getenv("VANISHED"), getenv("VANISHING")) != 0) break;
  }
  return (int)syscall(SYS_execve, program, argv, envp);
}
