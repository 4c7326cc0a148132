#include "session/temporary_files.h"

#include <fcntl.h>
#include "base/ids.h"
#include "base/thread.h"
#include "os/delete_tree.h"
#include "sandbox/caches.h"

namespace banyan {
namespace {

constexpr std::chrono::days abandoned_after{30};

void discard_directory(const fs::path& directory) {
  run_and_log_failure([&] { delete_tree(directory); });
  std::error_code ignored;
  fs::remove(git_trace_beside(directory), ignored);
}

fs::path all_temporary_files(const SessionScope& session) { return private_files(session.host().directories) / "tmp"; }

}  // namespace

TemporaryFiles::TemporaryFiles(Session& session) {
  const fs::path all = all_temporary_files(session);
  // Left by a daemon that was killed. Not at once, since a `banyan run` outlives its daemon.
  for (const fs::path& other : entries_of_type(all, fs::file_type::directory)) {
    std::error_code gone;
    const auto changed = fs::last_write_time(other, gone);
    if (!gone && fs::file_time_type::clock::now() - changed > abandoned_after) discard_directory(other);
  }
  directory_ = private_directory(all / (session.id() + '-' + new_id('t')));
  open_file(git_trace_beside(directory_), O_WRONLY | O_CREAT);
}

TemporaryFiles::~TemporaryFiles() { discard_directory(directory_); }

std::vector<fs::path> temporary_directories_of(const SessionScope& session) {
  std::vector<fs::path> own = entries_of_type(all_temporary_files(session), fs::file_type::directory);
  std::erase_if(own, [&](const fs::path& each) { return !each.filename().native().starts_with(session.id() + '-'); });
  return own;
}

}  // namespace banyan
