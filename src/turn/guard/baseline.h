#pragma once

#include <functional>
#include <thread>

#include "os/directories.h"
#include "session/record.h"
#include "turn/guard/control.h"

namespace banyan {

/// A session's controls as a turn began.
struct Baseline {
  SessionRecord session;
  bool is_run = false;
  bool is_unsure = false;  // from the start
  Timestamp started_at = 0;
  Controls controls;
  std::set<fs::path> long_known;  // the controls and their folders that every sandbox of the session was planned around
};

/// Keeps a baseline on the disk while its turn runs, for the next daemon to find if this one dies. The file is locked,
/// which tells it from a dead daemon's, and redated all the time, which tells when that one died.
class BaselineFile {
 public:
  BaselineFile(const Directories& directories, const Baseline& baseline);
  BaselineFile(const BaselineFile&) = delete;
  BaselineFile& operator=(const BaselineFile&) = delete;
  ~BaselineFile();

 private:
  fs::path path_;
  Fd file_;
  std::jthread redating_;
};

/// Hands out each baseline of a dead daemon once, with the time by which that had died.
void for_each_abandoned_baseline(const Directories& directories,
                                 const std::function<void(const Baseline&, Timestamp died_by)>& use);

/// A run outlives its daemon, so its baseline is handed out once more, as it ends.
void for_each_outlived_baseline(const Directories& directories, const std::string& session,
                                const std::function<void(const Baseline&)>& use);

}  // namespace banyan
