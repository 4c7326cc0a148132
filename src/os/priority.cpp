#include "os/priority.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <future>

#include "base/thread.h"

namespace banyan {

void run_at(Priority priority, const std::function<void()>& work) {
  constexpr int low_niceness = 10;
  if (priority == Priority::normal) return work();
  std::packaged_task<void()> task(work);
  start_thread([&] {
    if (priority == Priority::idle) make_idle(gettid());
    if (priority == Priority::low) setpriority(PRIO_PROCESS, gettid(), low_niceness);
    task();
  }).join();
  task.get_future().get();
}

bool is_idle_thread() { return sched_getscheduler(0) == SCHED_IDLE; }

void make_idle(pid_t process) {
  // The C library does not have the names of ioprio_set(2).
  constexpr int one_process = 1;
  constexpr int idle_disk_class = 3 << 13;
  const sched_param none{};
  sched_setscheduler(process, SCHED_IDLE, &none);
  syscall(SYS_ioprio_set, one_process, process, idle_disk_class);
}

}  // namespace banyan
