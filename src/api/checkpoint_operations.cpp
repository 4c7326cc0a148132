// Taking, listing, comparing and dropping checkpoints.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/checkpoint_view.h"
#include "api/common_params.h"
#include "base/text.h"
#include "checkpoint/objects.h"
#include "session/captured_scope.h"
#include "session/checkpoint_patch.h"
#include "session/git_summary.h"
#include "session/retention.h"
#include "session/sessions.h"
#include "session/turn.h"
#include "session/unheld.h"

namespace banyan {
namespace {

/// History stays readable when a session has gone stale.
std::shared_ptr<Session> history_session(Request& request) {
  auto session = request.named_session();
  if (!session) session = request.session();
  report_recoveries(request, *session);
  return session;
}

/// The name of the direction's folder that holds one of these roots; empty on the mainline.
fs::path direction_folder(const fs::path& all_directions, const auto& roots) {
  for (const auto& root : roots) {
    if (is_within(root.path, all_directions)) return *root.path.lexically_relative(all_directions).begin();
  }
  return {};
}

/// The newest first: the named session's, else those of its direction that hold a root of the scope.
std::vector<Checkpoint> checkpoints_of(Request& request, const Session& session) {
  const bool named = request.named_session() != nullptr;
  const fs::path all_directions = fs::weakly_canonical(session.host().directories.data / "directions");
  const fs::path here = direction_folder(all_directions, session.scope().roots);
  auto found = session.host().checkpoints.list({.session = named ? session.id() : ""});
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

json::object usage_json(const StoreUsage& usage) {
  return {{"used_bytes", usage.used_bytes()}, {"shared_bytes", usage.shared_bytes}};
}

std::string usage_sentence(const StoreUsage& usage) {
  std::string text = "The checkpoints of all workspaces use " + human_size(usage.used_bytes());
  if (usage.shared_bytes > 0) text += fmt::format(", and share {} with repositories", human_size(usage.shared_bytes));
  return text + ".\n";
}

Reply create_checkpoint(Request& request) {
  const auto session = request.session();
  report_recoveries(request, *session);
  close_abandoned_turns(*session);
  const std::shared_lock lock(session->host().turns.gate());
  const CapturedScope files(*session);
  CheckpointOrigin origin = files.origin("manual", request.text("message"));
  if (!request.named_session()) origin.session.clear();
  Checkpoint checkpoint = session->host().checkpoints.create(files.source(), std::move(origin));
  checkpoint.notices = files.gaps(checkpoint);
  for (const std::string& notice : checkpoint.notices) request.notice(notice);
  return {checkpoint.id, checkpoint_json(checkpoint)};
}

Reply checkpoint_listing(Request& request) {
  const auto session = history_session(request);
  SessionHost& host = session->host();
  close_abandoned_turns(*session);
  auto checkpoints = checkpoints_of(request, *session);
  const std::size_t total = checkpoints.size();
  const std::size_t limit = request.number("limit", request.options().json ? 0 : 50);
  if (limit > 0 && total > limit) checkpoints.resize(limit);

  std::vector<std::vector<std::string>> rows;
  json::array listed;
  for (const Checkpoint& checkpoint : checkpoints) {
    json::object data = checkpoint_json(checkpoint);
    data["turn"] = nullptr;
    std::string outcome;
    if (const auto turn = host.turns.ending_at(checkpoint.id)) {
      outcome = turn_outcome(*turn);
      data["turn"] = turn_json(*turn);
    }
    rows.push_back({checkpoint.id, time_ago(checkpoint.created_at), checkpoint.origin.session, checkpoint.origin.reason,
                    outcome, turn_title(checkpoint.origin.label)});
    listed.push_back(std::move(data));
  }
  if (total == 0) request.notice(fmt::format("There are no checkpoints of {}.", session->scope().names()));
  if (total > rows.size()) request.notice(fmt::format("{} older ones are left out; see --limit.", total - rows.size()));
  const StoreUsage usage = host.checkpoints.objects().usage();
  return {table(rows) + usage_sentence(usage), json::object{{"checkpoints", std::move(listed)},
                                                            {"total", total},
                                                            {"enabled", host.turns.checkpoints_enabled(session->id())},
                                                            {"usage", usage_json(usage)}}};
}

Reply show_turn(Request& request) {
  const auto turn = request.services().sessions.host().turns.find(request.number("id", 0));
  return {.data = {{"turn", turn ? json::value(turn_json(*turn)) : json::value()}}};
}

Reply diff_as_patch(Request& request, const Session& session, const std::vector<FileChange>& changes, bool name_roots) {
  const auto patches = patches_for(session, changes, name_roots, request.stop());
  json::array files = changes_json(changes);
  std::vector<FileChange> left_out;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (patches[i].empty()) left_out.push_back(changes[i]);
    if (request.options().json) {
      add_hunks(files[i].as_object(), patches[i]);
    } else if (!patches[i].empty()) {
      request.client().output(patches[i]);
    }
  }
  if (!left_out.empty()) request.notice("A patch cannot hold these changes:\n" + list_by_root(left_out, 20));
  return {"", json::object{{"files", std::move(files)}}};
}

Reply diff_checkpoints(Request& request) {
  const auto session = history_session(request);
  Checkpoints& checkpoints = session->host().checkpoints;
  const Checkpoint from = checkpoints.get(request.text("from"));
  const Checkpoint to = request.has("to") ? checkpoints.get(request.text("to")) : CapturedScope(*session).capture();
  std::size_t compared = 0;
  for (const CapturedRoot& root : from.roots) {
    if (to.root_at(root.path) != nullptr) {
      ++compared;
    } else {
      request.notice(fmt::format("{} is not compared, since only {} holds it.", root.name, from.id));
    }
  }
  if (compared == 0) {
    throw Error(ErrorKind::refused, "the two sides have no root in common", "Name the checkpoint's workspace with -w.");
  }
  PathSelection selection{selected_paths(*session, request.list("path"))};
  if (request.has("root")) {
    if (request.has("path")) throw Error(ErrorKind::usage, "give --root or --path, not both");
    selection.only = {session->scope().root(request.text("root")).path};
  }
  if (request.has("path")) require_known_paths(checkpoints, selection.only, from, to);
  auto changes = checkpoints.diff(from, to, selection);
  if (request.has("root")) {
    std::erase_if(changes, [&](const FileChange& change) { return change.root_path != selection.only.front(); });
  }
  if (changes.empty()) request.notice("No files differ.");
  std::vector<GitChange> git = checkpoints.git_changes(CapturedScope(*session).source(), from, to);
  std::erase_if(git, [&](const GitChange& change) { return !selection.holds(change.place); });
  if (!git.empty()) request.notice("Changed in git:\n" + list_git_changes(git));

  Reply reply = request.flag("patch")
                    ? diff_as_patch(request, *session, changes, compared > 1 && !request.has("root"))
                    : Reply{list_by_root(changes, changes.size()), json::object{{"files", changes_json(changes)}}};
  reply.data.as_object()["git"] = git_changes_json(git);
  reply.data.as_object()["from"] = from.id;
  reply.data.as_object()["to"] = text_or_null(to.id);
  return reply;
}

std::vector<Checkpoint> checkpoints_to_prune(Request& request, const Session& session) {
  std::vector<Checkpoint> chosen;
  std::int64_t newer = 0;
  const std::int64_t days = std::min<std::int64_t>(request.number("older_than", 0), 1'000'000);
  for (Checkpoint& checkpoint : checkpoints_of(request, session)) {
    if (++newer > request.number("keep", 0) && now() - checkpoint.created_at >= days * milliseconds_a_day) {
      chosen.push_back(std::move(checkpoint));
    }
  }
  spare_open_turns(session.host(), chosen);
  return chosen;
}

Reply prune_checkpoints(Request& request) {
  const auto session = history_session(request);
  SessionHost& host = session->host();
  const bool by_settings = !request.has("keep") && !request.has("older_than");
  const auto chosen = by_settings ? expired_checkpoints(host) : checkpoints_to_prune(request, *session);
  json::array listed;
  std::string ids;
  for (const Checkpoint& checkpoint : chosen) {
    listed.push_back(checkpoint_json(checkpoint));
    ids += fmt::format("  {}  {}\n", checkpoint.id, time_ago(checkpoint.created_at));
  }
  const std::string count = counted(chosen.size(), "checkpoint");
  json::object data{{"checkpoints", std::move(listed)}, {"applied", !request.flag("dry_run")}};
  if (request.flag("dry_run")) return {fmt::format("Would drop {}.\n{}", count, ids), std::move(data)};
  if (!by_settings && !chosen.empty()) {
    request.confirm(
        fmt::format("Drop {} of {}? Their turns can no longer be undone.", count, session->scope().names()));
  }

  const std::uint64_t used = host.checkpoints.objects().usage().used_bytes();
  std::size_t dropped = drop_checkpoints(host, chosen);
  host.checkpoints.objects().compact(request.stop());
  if (by_settings) dropped += shrink_store(host);
  const StoreUsage usage = host.checkpoints.objects().usage();
  const std::uint64_t freed = used - std::min(used, usage.used_bytes());
  data["dropped"] = dropped;
  data["freed_bytes"] = freed;
  data["usage"] = usage_json(usage);
  return {fmt::format("Dropped {} and freed {}.\n{}", counted(dropped, "checkpoint"), human_size(freed),
                      usage_sentence(usage)),
          std::move(data)};
}

Reply switch_checkpoints(Request& request, bool enabled) {
  const auto session = request.required_session();
  session->host().turns.enable_checkpoints(session->id(), enabled);
  return {fmt::format("Checkpoints are {} in session {}.", enabled ? "enabled" : "disabled", session->id()),
          json::object{{"session", session->id()}, {"enabled", enabled}}};
}

Reply switch_protection(Request& request, bool is_protected) {
  const auto session = request.session();
  const Scope& scope = session->scope();
  std::vector<fs::path> paths = selected_paths(*session, request.list("paths"));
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
  std::string text = is_protected ? "Whatever checkpoints cannot hold is read-only again in: {}."
                                  : "Sessions can now change these, and no undo can take that back: {}.";
  text = labels.empty() ? "Nothing here is read-only for want of a checkpoint."
                        : fmt::format(fmt::runtime(text), name_some(labels));
  return {text, json::object{{"paths", to_array(labels)}}};
}

}  // namespace

Operations checkpoint_operations() {
  return {
      {.name = "checkpoint.create",
       .effect = Effect::records,
       .summary = "Save the files of every writable root, and print the checkpoint's id",
       .params = {{.name = "message", .help = "What to remember it by", .letter = 'm'}},
       .handler = create_checkpoint},
      {.name = "checkpoint.list",
       .summary = "List the checkpoints, the newest first, and the space that they use",
       .params = {{"limit", "How many; 50 by default, and 0 for all", ParamType::number}},
       .handler = checkpoint_listing},
      {.name = "checkpoint.diff",
       .summary = "Show what changed from a checkpoint to another, or to now",
       .params =
           {positional("from", "A checkpoint"),
            optional_positional("to", "Another one; by default, the files as they are"),
            {.name = "patch", .help = "Print a patch; with --json, hunks", .type = ParamType::flag, .letter = 'p'},
            {"root", "Only this root, with paths relative to it"},
            {"path", "Only this file or folder", ParamType::list}},
       .handler = diff_checkpoints},
      {.name = "turn.show",
       .door = Door::internal,
       .summary = "Describe a turn, which is null once its checkpoints are dropped",
       .params = {{.name = "id", .help = "The turn", .type = ParamType::number, .required = true}},
       .handler = show_turn},
      {.name = "checkpoint.prune",
       .effect = Effect::records,
       .summary = "Drop old checkpoints and free their space; with no option, as the settings say",
       .params = {{"keep", "Drop all of this workspace's but the newest so many", ParamType::number},
                  {"older_than", "Drop this workspace's from more than so many days ago", ParamType::number},
                  {"dry_run", "Only list them", ParamType::flag}},
       .handler = prune_checkpoints},
      {.name = "checkpoint.unprotect",
       .effect = Effect::records,
       .summary = "Let sessions change what checkpoints cannot hold, which is otherwise read-only to them",
       .params = {optional_positional("paths", "These files and folders; by default, all that are read-only now",
                                      ParamType::list)},
       .handler = [](Request& request) { return switch_protection(request, false); }},
      {.name = "checkpoint.protect",
       .effect = Effect::records,
       .summary = "Make what checkpoints cannot hold read-only again",
       .params = {optional_positional("paths", "These files and folders; by default, all roots", ParamType::list)},
       .handler = [](Request& request) { return switch_protection(request, true); }},
      {.name = "checkpoint.disable",
       .effect = Effect::records,
       .summary = "Let the session that -s names work without checkpoints",
       .handler = [](Request& request) { return switch_checkpoints(request, false); }},
      {.name = "checkpoint.enable",
       .effect = Effect::records,
       .summary = "Take checkpoints again in the session that -s names",
       .handler = [](Request& request) { return switch_checkpoints(request, true); }},
  };
}

}  // namespace banyan
