#pragma once

#include "base/from_json.h"
#include "os/directories.h"

// Clients and the daemon speak JSON-RPC. `hello` and `stop` keep their shape in every version, so that any
// client can retire any daemon.
//
//   hello {build}  ->  {pid, version, same_build, retiring, tabs_wait}
//   stop           ->  {pid}
//   status         ->  DaemonStatus
//   page {port, cwd, umask, env}  ->  PageAddress
//   resume_tabs {cwd, umask, env}  ->  {pid}
//   call  Call     ->  {text, data, exit_status}, with `notice`, `event`, `ask` and bulk output coming back meanwhile
namespace banyan {

struct DaemonStatus {
  pid_t pid = 0;
  std::string version;
  std::string started_at;
  std::size_t busy_sessions = 0;
};
BOOST_DESCRIBE_STRUCT(DaemonStatus, (), (pid, version, started_at, busy_sessions));

/// Both addresses hold a secret.
struct PageAddress {
  std::string url;
  std::string once_url;
  int port = 0;
};
BOOST_DESCRIBE_STRUCT(PageAddress, (), (url, once_url, port));

inline fs::path control_socket(const Directories& directories) { return directories.runtime / "daemon.socket"; }
inline fs::path page_pass_file(const Directories& directories) { return directories.runtime / "page-passes"; }
inline fs::path daemon_log(const Directories& directories) { return directories.runtime / "daemon.log"; }

}  // namespace banyan
