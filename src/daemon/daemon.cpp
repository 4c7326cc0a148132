#include "daemon/daemon.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "api/change_signal.h"
#include "api/session/chat_choices.h"
#include "base/thread.h"
#include "base/version.h"
#include "checkpoint/checkpoints.h"
#include "daemon/client_link.h"
#include "daemon/listener.h"
#include "daemon/page_server.h"
#include "daemon/protocol.h"
#include "index/status_cache.h"
#include "index/text_index.h"
#include "os/background.h"
#include "os/memory.h"
#include "os/process_tree.h"
#include "os/socket.h"
#include "session/in_direction.h"
#include "session/sessions.h"
#include "store/database.h"
#include "symbols/symbol_index.h"
#include "team/team.h"
#include "turn/retention.h"
#include "turn/turn_log.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr Timestamp idle_limit_ms = 30 * 60'000;
constexpr Timestamp trim_interval_ms = 5000;
constexpr std::size_t client_limit = 256;

fs::path store_file(const Directories& directories) {
  fs::path file = private_directory(directories.data) / "banyan.db";
  // A new store would disown these.
  if (entry_exists(directories.data / "checkpoints") || entry_exists(directories.data / "directions")) {
    refuse_emptied_store(file);
  }
  return file;
}

class Daemon {
 public:
  Daemon(const Directories& directories, const Wakeup& stopping)
      : directories_(directories),
        stopping_(stopping),
        database_(store_file(directories)),
        workspaces_(database_),
        host_{database_,
              directories,
              tables_,
              statuses_,
              checkpoints_,
              turns_,
              std::bind_front(&Daemon::serve_tools, this)},
        sessions_(host_),
        services_{directories_, database_, workspaces_, sessions_, tables_, symbols_, text_index_, teams_, changes_},
        listener_(listen_at(control_socket(directories)), [this](const Fd& socket) {
          if (comes_from_sandbox(socket)) return;
          ClientLink(socket, services_, std::bind_front(&Daemon::control, this)).serve();
          last_active_ = now();
        }) {}

  void run() {
    const std::jthread retention = start_retention(host_);
    report_ready();
    const fs::path socket = control_socket(directories_);
    // With its socket deleted, nobody could reach the daemon again, not even to stop it.
    while (wait_readable({stopping_.fd()}, 1000) < 0 && entry_exists(socket)) {
      run_and_log_failure([this] { tend(); });
      if (now() - last_active_ > idle_limit_ms) break;
    }
    teams_.shut_down();
    // Sessions first, so that their clients hear how they ended; and again, for any begun meanwhile.
    sessions_.stop_all();
    listener_.stop();
    page_.stop();
    sessions_.stop_all();
  }

 private:
  void tend() {
    if (client_count() > 0 || busy_sessions() > 0) last_active_ = now();
    tend_directions(sessions_);
    sessions_.release_idle();
    tables_.release_idle();
    symbols_.release_idle();
    if (last_active_ > trimmed_at_ && now() - trimmed_at_ > trim_interval_ms) {
      return_free_memory();
      trimmed_at_ = now();
    }
  }

  std::shared_ptr<SessionPart> serve_tools(const std::weak_ptr<Session>& session, const fs::path& socket) {
    return std::make_shared<Listener>(listen_at(socket), [this, session](const Fd& connection) {
      ClientLink(connection, services_, session).serve();
    });
  }

  std::size_t client_count() const { return listener_.client_count() + page_.client_count(); }
  std::size_t busy_sessions() const { return std::ranges::count_if(sessions_.in_memory(), &Session::busy); }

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
    } else if (method == "status") {
      answer["started_at"] = iso_time(started_at_);
      answer["busy_sessions"] = busy_sessions();
    } else if (method == "page") {
      return page_.open(static_cast<int>(integer_at(params, "port")), call_from_json(params).caller);
    } else if (method == "stop") {
      stopping_.raise();
    } else {
      throw RpcError(RpcError::unknown_method, "unknown method " + method);
    }
    return answer;
  }

  const Directories directories_;
  const Wakeup& stopping_;
  const std::string build_ = executable_identity();
  const Timestamp started_at_ = now();
  std::atomic<Timestamp> last_active_ = now();
  Timestamp trimmed_at_ = now();
  Database database_;
  Workspaces workspaces_;
  FileTables tables_;
  StatusCache statuses_;
  SymbolIndex symbols_{directories_, tables_};
  TextIndex text_index_{directories_};
  Checkpoints checkpoints_{directories_, database_, tables_};
  TurnLog turns_{database_};
  SessionHost host_;
  Sessions sessions_;
  Teams teams_{database_, sessions_, [](Approval approval) { return permission_policy(approval, true); }};
  ChangeSignal changes_;
  Services services_;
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
