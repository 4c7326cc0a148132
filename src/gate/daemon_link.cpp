#include "gate/daemon_link.h"

#include <poll.h>
#include <unistd.h>

#include "base/scope_exit.h"
#include "base/thread.h"
#include "gate/trapped_call.h"
#include "os/socket.h"

namespace banyan {
namespace {

constexpr std::size_t most_idle_links = 4;
constexpr std::size_t most_told = 1000;
/// Of a question that does not wait for the user.
constexpr int answer_patience_ms = 60'000;

}  // namespace

Verdict DaemonLink::ask(GateQuestion question, const WaitCheck& check) {
  question.secret = ticket_.secret;
  Verdict verdict = exchange(question, check);
  if (!verdict.message.empty()) tell(question.process, verdict.message);
  return verdict;
}

Verdict DaemonLink::exchange(const GateQuestion& question, const WaitCheck& check) {
  Fd link;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    link = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!link) link = connect_to(ticket_.socket);
  const std::string line = to_line(question);
  if (send(link.get(), line.data(), line.size(), MSG_NOSIGNAL) < 0) return verdict_without_daemon();
  for (int waited = 0; wait_readable({link.get()}, wait_check_ms) < 0;
       waited += question.can_wait ? 0 : wait_check_ms) {
    if (waited > answer_patience_ms) return verdict_without_daemon();
    check();
  }
  const auto answer = receive_line(link);
  if (!answer) return verdict_without_daemon();
  if (const std::lock_guard lock(mutex_); idle_.size() < most_idle_links) idle_.push_back(std::move(link));
  return verdict_from_line(*answer);
}

/// An `errno` cannot name the host or the remedy, and an agent's own shell shows it nothing but a command's output.
void DaemonLink::tell(pid_t process, const std::string& message) {
  {
    const std::lock_guard lock(mutex_);
    if (told_.size() >= most_told) told_.clear();
    if (process == 0 || !told_.emplace(process, message).second) return;
  }
  const Fd errors = file_of_process(process, STDERR_FILENO);
  pollfd room{errors.get(), POLLOUT, 0};
  if (poll(&room, 1, 0) != 1 || room.revents != POLLOUT) return;
  const std::string line = "banyan: " + message + '\n';
  [[maybe_unused]] const auto written = write(errors.get(), line.data(), line.size());
}

std::optional<std::string> DaemonLink::look_up(std::string_view message, pid_t process) {
  const auto query = DnsQuery::parse(message);
  if (!query) return std::nullopt;
  const Verdict verdict = ask({.kind = GateQuestion::Kind::lookup, .host = query->name, .process = process});
  if (verdict.kind == Verdict::Kind::go) return dns_answer(*query, DnsStatus::found, verdict.addresses);
  return dns_answer(*query, verdict.error == EAGAIN ? DnsStatus::try_again : DnsStatus::unknown_name, {});
}

bool BoundedThreads::start(std::function<void()> work) {
  const auto run = [this, work = std::move(work)] {
    const ScopeExit make_room([this] { ++free_; });
    try {
      work();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The program sees its connection end, or gets no answer.
    }
  };
  try {
    if (free_-- > 0) {
      start_thread(run).detach();
      return true;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  ++free_;
  return false;
}

}  // namespace banyan
