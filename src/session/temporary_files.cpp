#include "session/temporary_files.h"

#include "base/ids.h"
#include "sandbox/caches.h"

namespace banyan {
namespace {

constexpr std::chrono::days abandoned_after{30};

/// Toolchains leave read-only directories, which cannot be emptied as they are.
void discard_directory(const fs::path& directory) {
  std::error_code ignored;
  fs::permissions(directory, fs::perms::owner_all, ignored);
  for (fs::recursive_directory_iterator entry(directory, ignored), end; entry != end; entry.increment(ignored)) {
    if (entry_type(entry->path()) != fs::file_type::directory) continue;
    fs::permissions(entry->path(), fs::perms::owner_all, ignored);
  }
  fs::remove_all(directory, ignored);
}

}  // namespace

TemporaryFiles::TemporaryFiles(Session& session) {
  const fs::path all = private_files(session.host().directories) / "tmp";
  // Left by a daemon that was killed. Not at once, since a `banyan run` outlives its daemon.
  for (const fs::path& other : entries_of_type(all, fs::file_type::directory)) {
    std::error_code gone;
    const auto changed = fs::last_write_time(other, gone);
    if (!gone && fs::file_time_type::clock::now() - changed > abandoned_after) discard_directory(other);
  }
  directory_ = private_directory(all / new_id('t'));
}

TemporaryFiles::~TemporaryFiles() { discard_directory(directory_); }

}  // namespace banyan
