// Taking, listing and dropping checkpoints.
#include <fmt/format.h>

#include "api/history/checkpoint_diff.h"
#include "api/progress.h"
#include "api/typed.h"
#include "base/text.h"
#include "checkpoint/records.h"
#include "contents/objects.h"
#include "session/sessions.h"
#include "turn/captured_scope.h"
#include "turn/retention.h"
#include "turn/turn.h"
#include "turn/unheld.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(StoreUsage, (), (used_bytes, shared_bytes));

namespace {

/// The name of the direction's folder that holds one of these roots; empty on the mainline.
fs::path direction_folder(const fs::path& all_directions, const auto& roots) {
  for (const auto& root : roots) {
    if (is_within(root.path, all_directions)) return *root.path.lexically_relative(all_directions).begin();
  }
  return {};
}

/// The newest first: the named session's, else those of its direction that hold a root of the scope.
std::vector<Checkpoint> checkpoints_of(Request& request, const SessionScope& session) {
  const bool named = request.named_session() != nullptr;
  const fs::path all_directions = fs::weakly_canonical(session.host().directories.data / "directions");
  const fs::path here = direction_folder(all_directions, session.scope().roots);
  const auto is_ours = [&](const fs::path& root) { return writes_root_at(session.scope(), root); };
  auto found = named ? session.host().checkpoints.list({.session = session.id()})
                     : checkpoints_perhaps_holding(session.host().database, is_ours);
  std::erase_if(found, [&](const Checkpoint& checkpoint) {
    return !belongs_to(checkpoint, session.scope()) ||
           (!named && direction_folder(all_directions, checkpoint.roots) != here);
  });
  return found;
}

std::string turn_outcome(const TurnRecord& turn) {
  std::size_t count = 0;
  for (const auto& [root, files] : turn.changed) count += files;
  std::string text = fmt::format("turn {}: {}", turn.id, counted(count, "file"));
  if (!turn.changed_git.empty()) text += " and git";
  if (turn.undo.undone) text += ", undone";
  if (!turn.undo.remainder.empty()) text += ", partly undone";
  return text;
}

std::string usage_sentence(const StoreUsage& usage) {
  std::string text = "The checkpoints of all workspaces use " + human_size(usage.used_bytes());
  if (usage.shared_bytes > 0) text += fmt::format(", and share {} with repositories", human_size(usage.shared_bytes));
  return text + ".\n";
}

struct CheckpointCreateArguments {
  BANYAN_OPTION(std::string, message, "What to remember it by", .letter = 'm');
};
BOOST_DESCRIBE_STRUCT(CheckpointCreateArguments, (), (message));

Checkpoint create_checkpoint(Request& request, const CheckpointCreateArguments& given) {
  const auto session = request.session();
  report_recoveries(request, *session);
  close_abandoned_turns(*session);
  const auto lock = session->host().turns.pass_gate(session->scope());
  const CapturedScope files(*session);
  CheckpointOrigin origin = files.origin({Occasion::manual}, given.message);
  if (!request.named_session()) origin.session.clear();
  show_progress(request, "saving " + session->scope().names());
  Checkpoint checkpoint = session->host().checkpoints.create(files.source(), std::move(origin));
  checkpoint.notices = files.gaps(checkpoint);
  for (const std::string& notice : checkpoint.notices) request.notice(notice);
  return checkpoint;
}

struct CheckpointListArguments {
  BANYAN_OPTION(std::optional<std::int64_t>, limit, "How many; 50 by default, and 0 for all");
};
BOOST_DESCRIBE_STRUCT(CheckpointListArguments, (), (limit));

struct ListedCheckpoint : ShownCheckpoint {
  std::optional<TurnRecord> turn;  // the one that ended here
};
BOOST_DESCRIBE_STRUCT(ListedCheckpoint, (ShownCheckpoint), (turn));

struct CheckpointList {
  std::vector<ListedCheckpoint> checkpoints;
  std::size_t total = 0;
  bool enabled = false;
  StoreUsage usage;
};
BOOST_DESCRIBE_STRUCT(CheckpointList, (), (checkpoints, total, enabled, usage));

CheckpointList checkpoint_listing(Request& request, const CheckpointListArguments& given) {
  const auto session = history_session(request);
  SessionHost& host = session->host();
  close_abandoned_turns(*session);
  auto checkpoints = checkpoints_of(request, *session);
  const std::size_t total = checkpoints.size();
  const std::size_t limit = given.limit.value_or(request.options().json ? 0 : 50);
  if (total == 0) request.notice(fmt::format("There are no checkpoints of {}.", session->scope().names()));
  if (limit > 0 && total > limit) {
    request.notice(fmt::format("{} older ones are left out; see --limit.", total - limit));
    checkpoints.resize(limit);
  }
  CheckpointList list{{}, total, host.turns.checkpoints_enabled(session->id()), host.checkpoints.objects().usage()};
  for (const Checkpoint& checkpoint : checkpoints) {
    list.checkpoints.push_back({json_view(checkpoint), host.turns.ending_at(checkpoint.id)});
  }
  return list;
}

std::string checkpoint_list_text(const CheckpointList& list) {
  std::vector<Strings> rows;
  rows.reserve(list.checkpoints.size());
  for (const ListedCheckpoint& listed : list.checkpoints) {
    rows.push_back({listed.id, time_ago(listed.created_at().time), listed.origin.session, listed.reason(),
                    listed.turn ? turn_outcome(*listed.turn) : "", turn_title(listed.origin.label)});
  }
  return table(rows) + usage_sentence(list.usage);
}

struct TurnShowArguments {
  BANYAN_REQUIRED(std::int64_t, id, "The turn");
};
BOOST_DESCRIBE_STRUCT(TurnShowArguments, (), (id));

struct FoundTurn {
  std::optional<TurnRecord> turn;
};
BOOST_DESCRIBE_STRUCT(FoundTurn, (), (turn));

FoundTurn show_turn(Request& request, const TurnShowArguments& given) {
  return {request.services().sessions.host().turns.find(given.id)};
}

struct PruneArguments {
  BANYAN_OPTION(std::optional<std::int64_t>, keep, "Drop all of this workspace's but the newest so many");
  BANYAN_OPTION(std::optional<std::int64_t>, older_than, "Drop this workspace's from more than so many days ago");
  BANYAN_OPTION(bool, dry_run, "Only list them");
};
BOOST_DESCRIBE_STRUCT(PruneArguments, (), (keep, older_than, dry_run));

struct PruneOutcome {
  std::size_t dropped = 0;
  std::uint64_t freed_bytes = 0;
  StoreUsage usage;
};
BOOST_DESCRIBE_STRUCT(PruneOutcome, (), (dropped, freed_bytes, usage));

struct Pruning {
  std::vector<Checkpoint> checkpoints;
  Spread<PruneOutcome> outcome;

  bool applied() const { return outcome.has_value(); }
};
BOOST_DESCRIBE_STRUCT(Pruning, (), (checkpoints, applied, outcome));

std::vector<Checkpoint> checkpoints_to_prune(Request& request, const SessionScope& session,
                                             const PruneArguments& given) {
  std::vector<Checkpoint> chosen;
  std::int64_t newer = 0;
  const std::int64_t days = std::min<std::int64_t>(given.older_than.value_or(0), 1'000'000);
  for (Checkpoint& checkpoint : checkpoints_of(request, session)) {
    if (++newer > given.keep.value_or(0) && now() - checkpoint.created_at >= days * milliseconds_a_day) {
      chosen.push_back(std::move(checkpoint));
    }
  }
  spare_open_turns(session.host(), chosen);
  return chosen;
}

Pruning prune_checkpoints(Request& request, const PruneArguments& given) {
  const auto session = history_session(request);
  SessionHost& host = session->host();
  const bool by_settings = !given.keep && !given.older_than;
  const auto chosen = by_settings ? expired_checkpoints(host) : checkpoints_to_prune(request, *session, given);
  if (given.dry_run) return {chosen};
  if (!by_settings && !chosen.empty()) {
    request.confirm(fmt::format("Drop {} of {}? Their turns can no longer be undone.",
                                counted(chosen.size(), "checkpoint"), session->scope().names()));
  }

  show_progress(request, "freeing the space of " + counted(chosen.size(), "checkpoint"));
  const std::uint64_t used = host.checkpoints.objects().usage().used_bytes();
  std::size_t dropped = drop_checkpoints(host, chosen);
  host.checkpoints.objects().compact(request.stop());
  if (by_settings) dropped += shrink_store(host);
  const StoreUsage usage = host.checkpoints.objects().usage();
  return {chosen, PruneOutcome{dropped, used - std::min(used, usage.used_bytes()), usage}};
}

std::string pruning_text(const Pruning& pruning) {
  if (const auto& done = pruning.outcome) {
    return fmt::format("Dropped {} and freed {}.\n{}", counted(done->dropped, "checkpoint"),
                       human_size(done->freed_bytes), usage_sentence(done->usage));
  }
  std::string text = fmt::format("Would drop {}.\n", counted(pruning.checkpoints.size(), "checkpoint"));
  for (const Checkpoint& checkpoint : pruning.checkpoints) {
    text += fmt::format("  {}  {}\n", checkpoint.id, time_ago(checkpoint.created_at));
  }
  return text;
}

struct CheckpointSwitch {
  std::string session;
  bool enabled = false;
};
BOOST_DESCRIBE_STRUCT(CheckpointSwitch, (), (session, enabled));

template <bool enabled>
CheckpointSwitch switch_checkpoints(Request& request) {
  const auto session = request.required_session();
  session->host().turns.enable_checkpoints(session->id(), enabled);
  return {session->id(), enabled};
}

std::string checkpoint_switch_text(const CheckpointSwitch& set) {
  return fmt::format("Checkpoints are {} in session {}.", set.enabled ? "enabled" : "disabled", set.session);
}

struct Protection {
  Strings paths;
  bool is_protected = false;
};
BOOST_DESCRIBE_STRUCT(Protection, (), (paths));

Protection switch_protection(Request& request, const Strings& named, bool is_protected) {
  const auto session = request.session();
  const Scope& scope = session->scope();
  std::vector<fs::path> paths = selected_paths(*session, named);
  if (paths.empty() && is_protected) {
    for (const Root& root : scope.roots) paths.push_back(root.path);
  } else if (!is_protected) {
    CapturedScope(*session).capture();
    const std::vector<fs::path> unheld = protected_paths(*session);
    if (paths.empty()) paths = unheld;
    for (const fs::path& path : paths) {
      const auto around =
          std::ranges::find_if(unheld, [&](const fs::path& each) { return each != path && is_within(path, each); });
      if (around != unheld.end()) {
        throw Error(ErrorKind::refused, fmt::format("all of {} is read-only, as one", scope.label(*around)),
                    "Name that folder.");
      }
      if (!entry_exists(path)) throw Error(ErrorKind::not_found, fmt::format("there is no {}", scope.label(path)));
    }
  }
  std::vector<std::string> labels;
  for (const fs::path& path : paths) {
    set_protected(session->host().database, path, is_protected);
    labels.push_back(scope.label(path));
  }
  return {std::move(labels), is_protected};
}

std::string protection_text(const Protection& set) {
  if (set.paths.empty()) return "Nothing here is read-only for want of a checkpoint.";
  return fmt::format("{}: {}.",
                     set.is_protected ? "Whatever checkpoints cannot hold is read-only again in"
                                      : "Sessions can now change these, and no undo can take that back",
                     name_some(set.paths));
}

struct ProtectArguments {
  BANYAN_OPTIONAL_POSITIONAL(Strings, paths, "These files and folders; by default, all roots");
};
BOOST_DESCRIBE_STRUCT(ProtectArguments, (), (paths));

Protection protect_paths(Request& request, const ProtectArguments& given) {
  return switch_protection(request, given.paths, true);
}

struct UnprotectArguments {
  BANYAN_OPTIONAL_POSITIONAL(Strings, paths, "These files and folders; by default, all that are read-only now");
};
BOOST_DESCRIBE_STRUCT(UnprotectArguments, (), (paths));

Protection unprotect_paths(Request& request, const UnprotectArguments& given) {
  return switch_protection(request, given.paths, false);
}

}  // namespace

Operations checkpoint_operations() {
  return {
      {.name = "checkpoint.create",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Save the files of every writable root, and print the checkpoint's id",
       .handler = handler_of<create_checkpoint, &Checkpoint::id>},
      {.name = "checkpoint.list",
       .reach = Reach::direction,
       .summary = "List the checkpoints, the newest first, and the space that they use",
       .handler = handler_of<checkpoint_listing, checkpoint_list_text>},
      {.name = "checkpoint.diff",
       .reach = Reach::direction,
       .summary = "Show what changed from a checkpoint to another, or to now",
       .handler = handler_of<diff_checkpoints, checkpoint_diff_text>},
      {.name = "turn.show",
       .door = Door::internal,
       .summary = "Describe a turn, which is null once its checkpoints are dropped",
       .handler = handler_of<show_turn>},
      {.name = "checkpoint.prune",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Drop old checkpoints and free their space; with no option, as the settings say",
       .handler = handler_of<prune_checkpoints, pruning_text>},
      {.name = "checkpoint.unprotect",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Let sessions change what checkpoints cannot hold, which is otherwise read-only to them",
       .handler = handler_of<unprotect_paths, protection_text>},
      {.name = "checkpoint.protect",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Make what checkpoints cannot hold read-only again",
       .handler = handler_of<protect_paths, protection_text>},
      {.name = "checkpoint.disable",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Let the session that -s names work without checkpoints",
       .handler = handler_of<switch_checkpoints<false>, checkpoint_switch_text>},
      {.name = "checkpoint.enable",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Take checkpoints again in the session that -s names",
       .handler = handler_of<switch_checkpoints<true>, checkpoint_switch_text>},
  };
}

}  // namespace banyan
