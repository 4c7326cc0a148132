#include "turn/retention.h"

#include "base/mapped.h"
#include "base/pause.h"
#include "base/thread.h"
#include "contents/objects.h"
#include "direction/merge/merge_journal.h"
#include "turn/captured_scope.h"
#include "turn/turn_log.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::chrono::seconds first_retention_pass{3};
constexpr std::chrono::seconds retention_interval{600};
constexpr std::uint64_t growth_worth_collecting = 100'000'000;

/// The checkpoints with which sessions and runs began whose later ones are still kept. A night's work can take more
/// than the count allows, and its start holds the user's own work, which no later one may.
class Beginnings {
 public:
  /// The newest first.
  void see(const Checkpoint& checkpoint, bool kept) {
    const CheckpointOrigin& origin = checkpoint.origin;
    if (origin.session.empty() || origin.reason.occasion == Occasion::manual ||
        (!kept && !sessions_.contains(origin.session)))
      return;
    OfSession& session = sessions_[origin.session];
    session.oldest = checkpoint.id;
    if (kept && (origin.reason.occasion == Occasion::settled || origin.reason.is(Occasion::after, TurnKind::run)))
      session.within_run = true;
    if (origin.reason.is(Occasion::before, TurnKind::run) && std::exchange(session.within_run, false))
      session.of_run = checkpoint.id;
  }

  bool holds(const Checkpoint& checkpoint) const {
    const auto session = sessions_.find(checkpoint.origin.session);
    return session != sessions_.end() &&
           (session->second.oldest == checkpoint.id || session->second.of_run == checkpoint.id);
  }

 private:
  struct OfSession {
    std::string oldest;
    std::string of_run;
    bool within_run = false;
  };
  std::map<std::string, OfSession> sessions_;
};

}  // namespace

std::vector<Checkpoint> expired_checkpoints(SessionHost& host) {
  std::map<std::string, Settings> settings;
  std::map<std::vector<fs::path>, std::int64_t> newer;  // by their roots
  std::vector<Checkpoint> expired;
  Beginnings beginnings;
  host.checkpoints.for_each([&](Checkpoint checkpoint) {
    const std::string& workspace_id = checkpoint.origin.workspace;
    if (!settings.contains(workspace_id)) {
      const auto workspace = Workspaces(host.database).with_id(workspace_id);
      settings[workspace_id] = Settings::of_user(host.directories, workspace ? workspace->name : "");
    }
    const auto limit = [&](std::string_view name) { return checkpoint_setting(settings.at(workspace_id), name); };
    std::vector<fs::path> roots = mapped(checkpoint.roots, &CapturedRoot::path);
    // A busy agent must not push out what the user saved on purpose.
    const bool counts = checkpoint.origin.reason.occasion != Occasion::manual &&
                        checkpoint.origin.reason.occasion != Occasion::meanwhile;
    const bool too_many = counts && ++newer[roots] > limit("keep_count");
    const bool too_old = now() - checkpoint.created_at > limit("keep_days") * milliseconds_a_day;
    if (!too_old && checkpoint.origin.reason.occasion != Occasion::meanwhile) beginnings.see(checkpoint, !too_many);
    if (too_many || too_old) expired.push_back(std::move(checkpoint));
  });
  std::erase_if(expired, [&](const Checkpoint& checkpoint) { return beginnings.holds(checkpoint); });
  spare_open_turns(host, expired);
  return expired;
}

void spare_open_turns(SessionHost& host, std::vector<Checkpoint>& checkpoints) {
  std::set<std::string> needed = MergeJournal(host.database).needed_checkpoints();
  for (const auto& turns : {host.turns.running(), host.turns.abandoned()}) {
    for (const TurnRecord& turn : turns) {
      needed.insert(turn.before);
      for (const TurnGap& gap : turn.gaps) needed.insert({gap.from, gap.to});
    }
  }
  std::erase_if(checkpoints, [&](const Checkpoint& checkpoint) { return needed.contains(checkpoint.id); });
}

std::size_t drop_checkpoints(SessionHost& host, std::vector<Checkpoint> checkpoints) {
  std::set<fs::path> roots;
  for (const Checkpoint& checkpoint : checkpoints) {
    for (const CapturedRoot& root : checkpoint.roots) roots.insert(root.path);
  }
  std::vector<std::string> ids;
  {
    const auto lock = host.turns.gate().lock({roots.begin(), roots.end()});
    spare_open_turns(host, checkpoints);
    std::ranges::transform(checkpoints, std::back_inserter(ids), &Checkpoint::id);
    host.checkpoints.remove(host.turns.remove_using(ids));
    host.checkpoints.remove(ids);
  }
  // That waits for any restore, and turns must not wait with it.
  host.checkpoints.collect_garbage();
  return ids.size();
}

std::size_t shrink_store(SessionHost& host) {
  const auto limit = checkpoint_setting(Settings::of_user(host.directories, ""), "max_store_mb") * 1'000'000;
  std::size_t dropped = 0;
  while (std::cmp_greater(host.checkpoints.objects().usage().used_bytes(), limit)) {
    auto old = host.checkpoints.list({});
    std::erase_if(old, [](const Checkpoint& checkpoint) { return now() - checkpoint.created_at < milliseconds_a_day; });
    spare_open_turns(host, old);
    // A quarter at a time, since what one checkpoint frees is only known afterwards.
    old.erase(old.begin(), old.begin() + (std::ssize(old) * 3 / 4));
    const std::size_t count = old.empty() ? 0 : drop_checkpoints(host, std::move(old));
    if (count == 0) break;
    dropped += count;
  }
  return dropped;
}

std::jthread start_retention(SessionHost& host) {
  return start_thread([&host](const std::stop_token& stop) {
    std::optional<std::uint64_t> used_when_collected;
    for (auto pause = first_retention_pass; pause_for(pause, stop); pause = retention_interval) {
      try {
        const auto used = [&] { return host.checkpoints.objects().usage().used_bytes(); };
        if (!used_when_collected) used_when_collected = used();
        // Captures that were never saved leave contents behind too.
        if (auto expired = expired_checkpoints(host);
            !expired.empty() || used() > *used_when_collected + growth_worth_collecting) {
          drop_checkpoints(host, std::move(expired));
          used_when_collected = used();
        }
        host.checkpoints.objects().compact(stop);
        if (!stop.stop_requested()) shrink_store(host);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
        // Nothing is lost by keeping more. `checkpoint list` shows the usage, and `checkpoint prune` the cause.
      }
    }
  });
}

}  // namespace banyan
