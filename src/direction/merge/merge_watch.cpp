#include "direction/merge/merge_watch.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "os/file_times.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr int sign_of_life_ms = 10;
constexpr Timestamp least_mark_interval_ms = 1000;
constexpr Timestamp pause_per_capture_time = 20;  // a build that writes much is not slowed, nor stored over and over

fs::path sign_of_life_file(const MergeHost& host) {
  return merge_directory(host.directories, host.direction.id) / "alive";
}

}  // namespace

MergeWatch::MergeWatch(const MergeHost& host, MergeEntry& entry)
    : host_(host),
      entry_(entry),
      sign_(open_file(sign_of_life_file(host), O_WRONLY | O_CREAT)),
      thread_(std::bind_front(&MergeWatch::watch, this)) {}

MergeWatch::~MergeWatch() {
  thread_.request_stop();
  thread_.join();
  give_sign_of_life();
}

void MergeWatch::give_sign_of_life() const { futimens(sign_.get(), nullptr); }

void MergeWatch::watch(const std::stop_token& stop) {
  for (Timestamp due = now() + least_mark_interval_ms; !stop.stop_requested(); wait_readable({}, sign_of_life_ms)) {
    give_sign_of_life();
    const Timestamp started = now();
    if (started < due) continue;
    try {
      mark_as_own(host_, entry_, host_.capture());
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The last mark still holds, and the signs of life cover what came after it.
    }
    due = now() + std::max(least_mark_interval_ms, (now() - started) * pause_per_capture_time);
  }
}

void mark_as_own(const MergeHost& host, MergeEntry& entry, const Checkpoint& files) {
  const std::string earlier = entry.own;
  if (!earlier.empty() && same_files(host.checkpoints.get(earlier), files)) return;
  MergeEntry marked = entry;
  // In one transaction, so that retention never sees a checkpoint that the journal does not name yet.
  host.database.transaction([&] {
    marked.own = host.save(files, Occasion::during, entry.kind).id;
    MergeJournal(host.database).record(marked, marked.phase);
  });
  entry.own = marked.own;
  if (!earlier.empty()) host.checkpoints.remove({earlier});
}

void forget_own(const MergeHost& host, MergeEntry& entry) {
  const std::string own = std::exchange(entry.own, {});
  MergeJournal(host.database).record(entry, entry.phase);
  host.checkpoints.remove({own});
}

std::int64_t last_sign_of_life(const MergeHost& host) {
  const auto status = try_followed_status(sign_of_life_file(host));
  return status ? status->modified_ns : 0;
}

}  // namespace banyan
