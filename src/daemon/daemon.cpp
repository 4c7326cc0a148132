#include "daemon/daemon.h"

#include <fmt/format.h>
#include <unistd.h>

#include "api/session/session_expiry.h"
#include "base/thread.h"
#include "base/version.h"
#include "daemon/client_link.h"
#include "daemon/listener.h"
#include "daemon/owned_services.h"
#include "daemon/page_server.h"
#include "daemon/protocol.h"
#include "os/background.h"
#include "os/memory.h"
#include "os/process_tree.h"
#include "os/socket.h"
#include "sandbox/residents.h"
#include "session/in_direction.h"
#include "turn/retention.h"

namespace banyan {
namespace {

constexpr Timestamp idle_limit_ms = 30 * 60'000;
constexpr Timestamp trim_interval_ms = 5000;
constexpr Timestamp expiry_interval_ms = 10 * 60'000;
constexpr std::size_t client_limit = 256;

class Daemon {
 public:
  Daemon(const Directories& directories, const Wakeup& stopping)
      : stopping_(stopping),
        owned_(directories, &residents_),
        listener_(listen_at(control_socket(directories)), [this](const Fd& socket) {
          if (comes_from_sandbox(socket)) return;
          ClientLink(socket, services_, std::bind_front(&Daemon::control, this)).serve();
          last_active_ = now();
        }) {}

  void run() {
    const std::jthread retention = start_retention(owned_.host());
    report_ready();
    const fs::path socket = control_socket(services_.directories);
    // With its socket deleted, nobody could reach the daemon again, not even to stop it.
    while (wait_readable({stopping_.fd()}, 1000) < 0 && entry_exists(socket)) {
      run_and_log_failure([this] { tend(); });
      if (now() - last_active_ > idle_limit_ms) {
        run_and_log_failure([this] { page_.forget_tabs(); });
        break;
      }
    }
    services_.teams.shut_down();
    // Sessions first, so that their clients hear how they ended; and again, for any begun meanwhile.
    services_.sessions.stop_all();
    listener_.stop();
    page_.stop();
    services_.sessions.stop_all();
  }

 private:
  void tend() {
    if (client_count() > 0 || busy_sessions() > 0) last_active_ = now();
    tend_directions(services_.sessions);
    services_.sessions.release_idle();
    std::set<std::string> sessions;
    for (const auto& session : services_.sessions.in_memory()) sessions.insert(session->id());
    owned_.host().networks.tend(sessions);
    residents_.release_idle();
    services_.tables.release_idle();
    services_.symbols.release_idle();
    services_.spare_keeper.tend();
    if (now() >= expiry_due_at_) {
      expiry_due_at_ = now() + expiry_interval_ms;
      if (expire_some_sessions(services_, now())) expiry_due_at_ = now();
    }
    if (last_active_ > trimmed_at_ && now() - trimmed_at_ > trim_interval_ms) {
      return_free_memory();
      trimmed_at_ = now();
    }
  }

  std::size_t client_count() const { return listener_.client_count() + page_.client_count(); }
  std::size_t busy_sessions() const { return services_.sessions.at_work().size(); }

  json::value control(const std::string& method, const json::value& params) {
    json::object answer{{"pid", getpid()}, {"version", version()}};
    if (method == "hello") {
      // One that names no build has come to stop the daemon.
      if (client_count() > client_limit && !string_at(params, "build").empty()) {
        throw Error(ErrorKind::refused, fmt::format("the daemon has reached its limit of {} clients", client_limit),
                    "End some chats, runs, MCP connections or pages. `banyan daemon stop` ends them all.");
      }
      const bool same_build = string_at(params, "build") == build_;
      answer["same_build"] = same_build;
      answer["retiring"] = !same_build && client_count() == 1 && busy_sessions() == 0;
      answer["tabs_wait"] = same_build && page_.awaits_resuming();
    } else if (method == "resume_tabs") {
      page_.resume(call_from_json(params).caller);
    } else if (method == "status") {
      return json_of(DaemonStatus{getpid(), std::string(version()), iso_time(started_at_), busy_sessions()});
    } else if (method == "page") {
      return json_of(page_.open(static_cast<int>(integer_at(params, "port")), call_from_json(params).caller));
    } else if (method == "stop") {
      stopping_.raise();
    } else {
      throw RpcError(RpcError::unknown_method, "unknown method " + method);
    }
    return answer;
  }

  const Wakeup& stopping_;
  const std::string build_ = executable_identity();
  const Timestamp started_at_ = now();
  std::atomic<Timestamp> last_active_ = now();
  Timestamp trimmed_at_ = now();
  Timestamp expiry_due_at_ = now();
  ResidentSandboxes residents_;
  OwnedServices owned_;
  Services& services_ = owned_.services();
  PageServer page_{services_};
  Listener listener_;
};

/// No descriptor if another daemon serves. One that is starting or ending is waited for.
Fd acquire_daemon_lock(const Directories& directories) {
  const fs::path file = private_directory(directories.runtime) / "daemon.lock";
  for (const Timestamp deadline = now() + 60'000; now() < deadline;) {
    if (Fd lock = try_lock(file)) return lock;
    if (connect_to(control_socket(directories))) return {};
    wait_readable({}, 5);
  }
  throw Error(ErrorKind::failed, "another daemon holds " + file.string() + " and does not answer",
              "End that process, then try again.");
}

}  // namespace

void run_daemon(const Directories& directories) {
  const Wakeup& stopping = become_daemon();
  own_executable();
  keep_few_free_pages();
  const Fd lock = acquire_daemon_lock(directories);
  if (!lock) return;
  fs::remove_all(directories.runtime / "sessions");
  const TreeSweeper sweeper;
  Daemon daemon(directories, stopping);
  daemon.run();
}

}  // namespace banyan
