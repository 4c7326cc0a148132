// From code back to the conversation, and from a task or a session forward to its commits.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/knowledge/lineage_view.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "direction/directions.h"
#include "governance/evidence.h"
#include "governance/proposals.h"
#include "governance/workspace_tasks.h"
#include "session/sessions.h"
#include "store/database.h"
#include "turn/turn_lineage.h"

namespace banyan {
namespace {

constexpr std::size_t turns_shown_by_why = 20;
constexpr std::size_t files_traced_for_lineage = 200;

/// What git knows of one line.
Reply blame_reply(const FileOrigins& origins, const Location& file, std::size_t line) {
  const BlamedLine blamed = line <= origins.blame.size() ? origins.blame[line - 1] : BlamedLine();
  if (blamed.commit.empty()) return {fmt::format("{}:{} is not committed.\n", file.label(), line)};
  return {fmt::format("{}:{} is from commit {} ({}, {}).\n", file.label(), line,
                      describe_commit({blamed.commit, blamed.subject}), blamed.author, blamed.date),
          json::object{
              {"id", blamed.commit}, {"subject", blamed.subject}, {"author", blamed.author}, {"date", blamed.date}}};
}

/// Leaves only the turns that wrote one of the lines.
Reply narrow_to_lines(FileOrigins& origins, const Location& file, std::size_t first, std::size_t last) {
  file.existing();
  if (last > origins.line_count) {
    throw Error(ErrorKind::not_found,
                fmt::format("{} has {} of text", file.label(), counted(origins.line_count, "line")));
  }
  const std::size_t others = std::erase_if(origins.changes, [&](const TracedChange& traced) {
    const auto line = std::ranges::lower_bound(traced.lines, first);
    return line == traced.lines.end() || *line > last;
  });
  // Of turns that ran together, the one that ended first is the likelier: the other may only have waited for it.
  if (first == last) std::ranges::reverse(origins.changes);
  Reply blame = first == last ? blame_reply(origins, file, first) : Reply();
  std::string& text = blame.text;
  if (origins.changes.empty()) {
    text += fmt::format("Banyan knows of no session that wrote {}.\n", first == last ? "this line" : "these lines");
    if (others > 0) text += fmt::format("{} changed the file; leave out the line to see.\n", counted(others, "turn"));
  }
  return {text, json::object{{"line", first}, {"commit", std::move(blame.data)}}};
}

Reply explain_code(Request& request, const std::string& typed, bool discreet) {
  const LineReference reference = parse_line_reference(typed);
  const Location file = locate_for(request, reference.path, Intent::read);
  FileOrigins origins = origins_at(request, file);
  Reply reply{.data = json::object{{"line", nullptr}, {"commit", nullptr}}};
  if (reference.first > 0) {
    reply = narrow_to_lines(origins, file, static_cast<std::size_t>(reference.first),
                            static_cast<std::size_t>(reference.last));
  } else if (origins.changes.empty()) {
    file.existing();
    reply.text = fmt::format("Banyan knows of no session that changed {}.\n", file.label());
  }
  if (origins.changes.size() > turns_shown_by_why) {
    request.notice(fmt::format("Showing the latest {} of {} turns. Name a line to reach an older one.",
                               turns_shown_by_why, origins.changes.size()));
    origins.changes.resize(turns_shown_by_why);
  }
  json::array turns;
  for (const TracedChange& traced : origins.changes) {
    Reply one = traced_change_reply(request, traced, discreet);
    reply.text += (reply.text.empty() ? "" : "\n") + one.text;
    turns.push_back(std::move(one.data));
  }
  reply.data.as_object()["path"] = file.label();
  reply.data.as_object()["turns"] = std::move(turns);
  return reply;
}

/// What a task, a decision, a session or a direction has led to, in this scope's copy of the projects.
class LineageReport {
 public:
  /// With `discreet`, sessions of other workspaces are left out.
  LineageReport(Request& request, bool discreet)
      : request_(request), database_(request.services().database), discreet_(discreet) {}

  /// With `project_id`, only its changes to that project count, and none that ended before `since`.
  void add(const std::string& subject, const std::string& project_id = {}, Timestamp since = 0) {
    const auto changes = ChangeLog(database_).under(subject);
    const auto stored = database_.query("SELECT workspace FROM sessions WHERE id = ?", {subject});
    if (!stored.empty() && is_withheld(stored.front().text(0))) return;
    if (!changes.empty() && is_withheld(changes.front().turn.workspace_id)) return;
    if (const auto direction = Directions(database_).with_id(subject)) directions_.insert(direction->name);
    if (!stored.empty()) sessions_.insert(subject);
    add_links(lineage_subjects(database_, subject));
    for (const LoggedChange& change : changes) {
      if ((!project_id.empty() && change.file.project_id != project_id) || change.turn.ended_at < since) continue;
      if (!change.turn.direction_name.empty()) directions_.insert(change.turn.direction_name);
      if (sessions_.insert(change.turn.session()).second) add_links(change.turn.subjects);
      files_.emplace(change.file.project_id, change.file.path);
      turns_.insert(change.turn.id);
    }
  }

  Reply finish() {
    const auto& roots = request_.scope().roots;
    std::size_t untraced = 0;
    for (const auto& [project_id, path] : files_) {
      const auto root = std::ranges::find(roots, project_id, &Root::project_id);
      if (root == roots.end() || file_data_.size() == files_traced_for_lineage || !trace(*root, path)) {
        ++untraced;
      }
    }
    if (untraced > 0) {
      request_.notice(fmt::format("Left out: {} outside this scope, unreadable, or past the first {}.",
                                  counted(untraced, "file"), files_traced_for_lineage));
    }
    std::string text;
    for (const std::string& direction : directions_) text += fmt::format("direction {}\n", direction);
    for (const std::string& session : sessions_) text += fmt::format("session {}\n", session);
    text = link_text_ + text + commit_text_ + file_text_;
    if (files_.empty()) text += "No changes to files are recorded.\n";
    return {text, json::object{{"links", std::move(link_data_)},
                               {"directions", json::array(directions_.begin(), directions_.end())},
                               {"sessions", json::array(sessions_.begin(), sessions_.end())},
                               {"commits", std::move(commit_data_)},
                               {"files", std::move(file_data_)},
                               {"partial", untraced > 0}}};
  }

 private:
  bool is_withheld(const std::string& workspace_id) const {
    return discreet_ && workspace_id != request_.session()->record().workspace_id;
  }

  void add_links(const std::vector<std::string>& subjects) {
    for (const LineageLink& link : links_of(database_, subjects)) {
      if (!seen_.insert(link.project_id + '/' + link.reference).second) continue;
      link_text_ += describe_link(request_, link) + '\n';
      link_data_.push_back(lineage_link_json(request_, link));
    }
  }

  bool trace(const Root& root, const std::string& path) try {
    const std::string label = root.name + ':' + path;
    bool uncommitted = false;
    bool committed = false;
    for (const TracedChange& traced : origins_at(request_, locate_for(request_, label, Intent::read)).changes) {
      if (!turns_.contains(traced.change.turn.id)) continue;
      uncommitted = uncommitted || traced.uncommitted;
      committed = committed || !traced.commits.empty();
      for (const TracedCommit& commit : traced.commits) {
        if (!seen_.insert(root.name + ':' + commit.id).second) continue;
        commit_text_ += fmt::format("commit {} {}\n", root.name, describe_commit(commit));
        commit_data_.push_back(json::object{{"project", root.name}, {"id", commit.id}, {"subject", commit.subject}});
      }
    }
    std::string_view state = committed ? "committed" : "no trace in this copy";
    if (uncommitted) state = "not committed";
    file_text_ += fmt::format("file {} ({})\n", label, state);
    file_data_.push_back(json::object{{"path", label}, {"state", state}});
    return true;
  } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::cancelled) throw;
    return false;
  }

  Request& request_;
  Database& database_;
  bool discreet_;
  std::set<std::string> directions_;
  std::set<std::string> sessions_;
  std::set<std::pair<std::string, std::string>> files_;  // project and path
  std::set<std::int64_t> turns_;
  std::set<std::string> seen_;
  std::string link_text_;
  std::string commit_text_;
  std::string file_text_;
  json::array link_data_;
  json::array commit_data_;
  json::array file_data_;
};

Reply show_lineage(Request& request, bool discreet) {
  Database& database = request.services().database;
  const std::string id = request.text("id");
  const auto session = request.session();
  LineageReport report(request, discreet);
  const auto directions = Directions(database).of_workspace(session->record().workspace_id);
  if (const auto direction = std::ranges::find(directions, id, &Direction::name); direction != directions.end()) {
    report.add(direction->id);
  } else if (id.find('/') != std::string::npos) {
    const auto [owner, name] = parse_proposal_label(session->scope(), id);
    const auto links = links_to(database, LinkKind::proposal, name, owner->project_id);
    if (links.empty()) Proposals(database, boundary_of(request)).named(id);  // Throws if there is none.
    for (const LineageLink& link : links) report.add(link.subject, owner->project_id, link.created_at);
  } else if (id.starts_with("s-")) {
    const bool has_changes = !ChangeLog(database).under(id).empty();  // as a deleted session may
    report.add(has_changes || discreet ? id : request.services().sessions.open(id, request.caller())->id());
  } else if (id.starts_with("t-")) {
    const WorkspaceTask task = WorkspaceTasks(database, session->record().workspace_id).get(id);
    for (const LineageLink& link : links_to(database, LinkKind::task, task.id)) report.add(link.subject);
  } else {
    const auto plans = links_to(database, LinkKind::plan, id);
    if (plans.empty()) {
      throw Error(ErrorKind::not_found, fmt::format("there is no approved plan or direction {}", utf8_prefix(id, 100)),
                  "Give the id of a task, a session or a plan, a direction's name, or a proposal as PROJECT/ID.");
    }
    for (const LineageLink& link : plans) report.add(link.subject, {}, link.created_at);
  }
  return report.finish();
}

}  // namespace

Operations lineage_operations() {
  return {
      {.name = "why",
       .summary = "Go from code back to the conversation, the task and the decision behind it",
       .params = {positional("file", "As root:path, root:path:LINE or root:path:FIRST-LAST")},
       .handler =
           [](Request& request) {
             return explain_code(request, from_launch_directory(request, request.text("file")), false);
           }},
      {.name = "why",
       .door = Door::tool,
       .summary = "The prompt, task, decision and commits behind root:path or root:path:line.",
       .params = {{.name = "path", .required = true}},
       .handler = [](Request& request) { return explain_code(request, request.text("path"), true); }},
      {.name = "lineage",
       .summary = "Show the sessions, decisions, commits and files that came of some work",
       .params = {positional("id", "A task, a session, a plan, a direction, or a proposal as PROJECT/ID")},
       .handler = [](Request& request) { return show_lineage(request, false); }},
      {.name = "lineage",
       .door = Door::tool,
       .summary = "The commits and files of a task, session, plan, direction or PROJECT/proposal.",
       .params = {{.name = "id", .required = true}},
       .handler = [](Request& request) { return show_lineage(request, true); }},
  };
}

}  // namespace banyan
