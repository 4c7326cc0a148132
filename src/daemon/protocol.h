#pragma once

#include "os/directories.h"

// Clients and the daemon speak JSON-RPC. `hello` and `stop` keep their shape in every version, so that any
// client can retire any daemon.
//
//   hello {build}  ->  {pid, version, same_build, retiring}
//   stop           ->  {pid}
//   status         ->  {pid, version, started_at, busy_sessions}
//   page {port, cwd, umask, env}  ->  {url, once_url, port}
//   call  Call     ->  {text, data, exit_status}, with `notice`, `event`, `ask` and bulk output coming back meanwhile
namespace banyan {

inline fs::path control_socket(const Directories& directories) { return directories.runtime / "daemon.socket"; }
inline fs::path daemon_log(const Directories& directories) { return directories.runtime / "daemon.log"; }

}  // namespace banyan
