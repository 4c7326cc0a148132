#include "os/process_tree.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/ids.h"

namespace banyan {
namespace {

constexpr int kill_rounds = 20;
constexpr int lowest_status_of_signal = 128;
constexpr int kill_wait_ms = 2000;

struct ProcessStatus {
  pid_t pid = 0;
  char state = 0;
  pid_t parent = 0;
  pid_t session = 0;
  std::uint64_t faults_of_children = 0;
  std::uint64_t started = 0;
};

/// Empty if the process has gone, or is another user's.
std::string process_file(pid_t pid, const char* name) {
  const Fd file(open(("/proc/" + std::to_string(pid) + '/' + name).c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 8192> buffer;
  for (ssize_t count = 0; (count = read(file.get(), buffer.data(), buffer.size())) > 0;) {
    content.append(buffer.data(), count);
  }
  return content;
}

std::optional<ProcessStatus> process_status(pid_t pid) {
  const std::string line = process_file(pid, "stat");
  const auto name_end = line.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  std::istringstream fields(line.substr(name_end + 1));
  ProcessStatus status{pid};
  std::string skipped;
  fields >> status.state >> status.parent >> skipped >> status.session;
  for (int field = 7; field < 11; ++field) fields >> skipped;
  fields >> status.faults_of_children;
  for (int field = 12; field < 22; ++field) fields >> skipped;
  fields >> status.started;
  return status;
}

std::vector<ProcessStatus> processes_since(std::uint64_t start) {
  std::vector<ProcessStatus> found;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    const auto status = pid > 0 ? process_status(pid) : std::nullopt;
    if (status && status->started >= start && status->state != 'Z') found.push_back(*status);
  }
  return found;
}

/// How often its threads have left a processor.
std::uint64_t context_switches(pid_t pid) {
  constexpr std::string_view label = "ctxt_switches:";
  std::uint64_t count = 0;
  std::error_code error;
  for (fs::directory_iterator thread("/proc/" + std::to_string(pid) + "/task", error);
       !error && thread != fs::directory_iterator(); thread.increment(error)) {
    const std::string status = process_file(pid, ("task" / thread->path().filename() / "status").c_str());
    for (auto at = status.find(label); at != std::string::npos; at = status.find(label, at + 1)) {
      count += std::strtoull(status.c_str() + at + label.size(), nullptr, 10);
    }
  }
  return count;
}

/// The value of the marker in all trees of this process.
const std::string& owner_mark() {
  static const std::string mark = new_id('o');
  return mark;
}

Command with_marker(Command command, const std::string& marker) {
  command.env[marker] = owner_mark();
  return command;
}

void send_signal(const Fd& process, int number) { syscall(SYS_pidfd_send_signal, process.get(), number, nullptr, 0); }

/// Whether there were any.
bool kill_marked(const std::string& mark, std::uint64_t since) {
  bool found = false;
  for (const auto& process : processes_since(since)) {
    // The handle comes first, in case the id passes to a stranger.
    const Fd handle(static_cast<int>(syscall(SYS_pidfd_open, process.pid, 0)));
    if (!handle || process_file(process.pid, "environ").find('=' + mark + '\0') == std::string::npos) continue;
    send_signal(handle, SIGKILL);
    wait_readable({handle.get()}, kill_wait_ms);
    found = true;
  }
  return found;
}

[[noreturn]] void sweep_after(int lifeline, const std::string& mark) noexcept try {
  dup2(lifeline, STDIN_FILENO);
  close_range(STDOUT_FILENO, ~0U, 0);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) (void)std::signal(number, SIG_IGN);
  const std::uint64_t started = process_status(getpid()).value_or(ProcessStatus()).started;
  wait_readable({STDIN_FILENO});
  for (int round = 0; round < kill_rounds && kill_marked(mark, started);) ++round;
  _exit(0);
} catch (...) {
  _exit(1);
}

}  // namespace

ProcessTree::ProcessTree(Command command, const SpawnOptions& options, bool wrapped)
    : marker_("BANYAN_TREE_" + new_id('t').substr(2)),
      wrapped_(wrapped),
      leader_(with_marker(std::move(command), marker_), options) {}

ProcessTree::~ProcessTree() {
  try {
    end({});
  } catch (const std::exception&) {
    leader_.signal(SIGKILL);  // at least its process group, and with that any sandbox
  }
}

std::vector<ProcessTree::Member> ProcessTree::members() const {
  const auto first = process_status(leader_.pid());
  if (!first) return {};
  const auto candidates = processes_since(first->started);
  std::set<pid_t> ours;
  for (const auto& process : candidates) {
    if (process.session == leader_.pid() ||
        (!wrapped_ && process_file(process.pid, "environ").find(marker_ + '=') != std::string::npos)) {
      ours.insert(process.pid);
    }
  }
  for (std::size_t known = 0; known != ours.size();) {
    known = ours.size();
    for (const auto& process : candidates) {
      if (ours.contains(process.parent)) ours.insert(process.pid);
    }
  }

  std::vector<Member> found;
  for (const auto& process : candidates) {
    if (!ours.contains(process.pid)) continue;
    Fd handle(static_cast<int>(syscall(SYS_pidfd_open, process.pid, 0)));
    // Checked once the handle is held, in case the id has passed to a stranger.
    const auto again = process_status(process.pid);
    if (handle && again && again->started == process.started) found.push_back({process.pid, std::move(handle)});
  }
  return found;
}

void ProcessTree::signal(int number) const {
  for (const Member& member : members()) {
    if (!wrapped_ || member.pid != leader_.pid()) send_signal(member.handle, number);
  }
}

std::map<pid_t, ProcessTree::Work> ProcessTree::work() const {
  std::map<pid_t, Work> work;
  for (const Member& member : members()) {
    const auto status = process_status(member.pid);
    work[member.pid] = {context_switches(member.pid), status ? status->faults_of_children : 0};
  }
  return work;
}

void ProcessTree::end(std::chrono::milliseconds grace) const {
  if (grace.count() > 0 && !leader_.wait_for({})) {
    signal(SIGTERM);
    leader_.wait_for(grace);
  }
  // A sandbox that ends by itself has waited for all its processes, which spares reading the machine's list.
  if (wrapped_ && leader_.wait_for({}).value_or(lowest_status_of_signal) < lowest_status_of_signal) return;
  // Repeated, since a process may fork while the others are being killed.
  for (int round = 0; round < kill_rounds && !has_ended_; ++round) {
    const auto left = members();
    has_ended_ = left.empty();
    for (const Member& member : left) send_signal(member.handle, SIGKILL);
    const auto ends = [](const Member& member) { return wait_readable({member.handle.get()}, kill_wait_ms) == 0; };
    if (left.empty() || !std::ranges::all_of(left, ends)) return;
  }
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const ProcessStatus& process : processes_since(0)) {
    if (process.parent == parent) children.push_back(process.pid);
  }
  return children;
}

TreeSweeper::TreeSweeper() {
  const std::string& mark = owner_mark();
  Pipe lifeline = make_pipe();
  pid_ = fork();
  if (pid_ < 0) throw system_error("start a process");
  if (pid_ == 0) sweep_after(lifeline.read_end.get(), mark);
  lifeline_ = std::move(lifeline.write_end);
}

TreeSweeper::~TreeSweeper() {
  lifeline_.close();
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

}  // namespace banyan
