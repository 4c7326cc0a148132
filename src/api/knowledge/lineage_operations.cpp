// From code back to the conversation, and from a task or a session forward to its commits.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/knowledge/lineage_view.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "direction/directions.h"
#include "governance/evidence.h"
#include "governance/proposals.h"
#include "governance/workspace_tasks.h"
#include "session/sessions.h"
#include "turn/turn_lineage.h"

namespace banyan {
namespace {

constexpr std::size_t turns_shown_by_why = 20;
constexpr std::size_t files_traced_for_lineage = 200;

struct BlamedCommit : TracedCommit {
  std::string author;
  std::string date;
};
BOOST_DESCRIBE_STRUCT(BlamedCommit, (TracedCommit), (author, date));

struct CodeOrigins {
  std::optional<std::size_t> line;
  std::optional<BlamedCommit> commit;  // of a single line
  std::string path;
  std::vector<ShownTrace> turns;
  bool one_line = false;
  std::size_t other_turns = 0;  // that changed only other lines
};
BOOST_DESCRIBE_STRUCT(CodeOrigins, (), (line, commit, path, turns));

std::string origins_text(const CodeOrigins& origins) {
  std::string text;
  if (origins.one_line) {
    const auto& commit = origins.commit;
    text = fmt::format(
        "{}:{} is {}.\n", origins.path, origins.line.value_or(0),
        commit ? fmt::format("from commit {} ({}, {})", describe_commit(*commit), commit->author, commit->date)
               : "not committed");
  }
  for (const ShownTrace& trace : origins.turns) text += (text.empty() ? "" : "\n") + trace_text(trace);
  if (!origins.turns.empty()) return text;
  if (!origins.line) return fmt::format("Banyan knows of no session that changed {}.\n", origins.path);
  text += fmt::format("Banyan knows of no session that wrote {}.\n", origins.one_line ? "this line" : "these lines");
  if (origins.other_turns == 0) return text;
  return text + fmt::format("{} changed the file; leave out the line to see.\n", counted(origins.other_turns, "turn"));
}

/// Leaves only the turns that wrote one of the lines.
CodeOrigins narrow_to_lines(FileOrigins& origins, const Location& file, std::size_t first, std::size_t last) {
  file.existing();
  if (last > origins.line_count) {
    throw Error(ErrorKind::not_found,
                fmt::format("{} has {} of text", file.label(), counted(origins.line_count, "line")));
  }
  CodeOrigins reply{.line = first, .one_line = first == last};
  reply.other_turns = std::erase_if(origins.changes, [&](const TracedChange& traced) {
    const auto line = std::ranges::lower_bound(traced.lines, first);
    return line == traced.lines.end() || *line > last;
  });
  // Of turns that ran together, the one that ended first is the likelier: the other may only have waited for it.
  if (first == last) std::ranges::reverse(origins.changes);
  if (first == last && first <= origins.blame.size() && !origins.blame[first - 1].commit.empty()) {
    const BlamedLine& blamed = origins.blame[first - 1];
    reply.commit = BlamedCommit{TracedCommit{blamed.commit, blamed.subject}, blamed.author, blamed.date};
  }
  return reply;
}

CodeOrigins explain_code(Request& request, const std::string& typed, bool discreet) {
  const LineReference reference = parse_line_reference(typed);
  const Location file = locate_for(request, reference.path, Intent::read);
  FileTracer tracer(request);
  tracer.expect(file.path());
  FileOrigins origins = tracer.origins_at(file);
  CodeOrigins reply;
  if (reference.first > 0) {
    reply = narrow_to_lines(origins, file, static_cast<std::size_t>(reference.first),
                            static_cast<std::size_t>(reference.last));
  } else if (origins.changes.empty()) {
    file.existing();
  }
  if (origins.changes.size() > turns_shown_by_why) {
    request.notice(fmt::format("Showing the latest {} of {} turns. Name a line to reach an older one.",
                               turns_shown_by_why, origins.changes.size()));
    origins.changes.resize(turns_shown_by_why);
  }
  reply.path = file.label();
  for (const TracedChange& traced : origins.changes) reply.turns.push_back(shown_trace(request, traced, discreet));
  return reply;
}

struct WhyArguments {
  BANYAN_POSITIONAL(std::string, file, "As root:path, root:path:LINE or root:path:FIRST-LAST");
};
BOOST_DESCRIBE_STRUCT(WhyArguments, (), (file));

CodeOrigins why_command(Request& request, const WhyArguments& given) {
  return explain_code(request, from_launch_directory(request, given.file), false);
}

CodeOrigins why_tool(Request& request, const PathArgument& given) { return explain_code(request, given.path, true); }

struct LineageCommit : TracedCommit {
  std::string project;
};
BOOST_DESCRIBE_STRUCT(LineageCommit, (), (project, id, subject));

struct LineageFile {
  std::string path;
  std::string state;
};
BOOST_DESCRIBE_STRUCT(LineageFile, (), (path, state));

struct ShownLineage {
  std::vector<ShownLink> links;
  std::set<std::string> directions;
  std::set<std::string> sessions;
  std::vector<LineageCommit> commits;
  std::vector<LineageFile> files;
  bool partial = false;
};
BOOST_DESCRIBE_STRUCT(ShownLineage, (), (links, directions, sessions, commits, files, partial));

std::string lineage_text(const ShownLineage& lineage) {
  std::string text;
  for (const ShownLink& link : lineage.links) text += describe_link(link) + '\n';
  for (const std::string& direction : lineage.directions) text += fmt::format("direction {}\n", direction);
  for (const std::string& session : lineage.sessions) text += fmt::format("session {}\n", session);
  for (const LineageCommit& commit : lineage.commits)
    text += fmt::format("commit {} {}\n", commit.project, describe_commit(commit));
  for (const auto& [path, state] : lineage.files) text += fmt::format("file {} ({})\n", path, state);
  return lineage.files.empty() && !lineage.partial ? text + "No changes to files are recorded.\n" : text;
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
    const auto stored = request_.services().sessions.workspace_of(subject);
    if (stored && is_withheld(*stored)) return;
    if (!changes.empty() && is_withheld(changes.front().turn.workspace_id)) return;
    if (const auto direction = Directions(database_).with_id(subject)) shown_.directions.insert(direction->name);
    if (stored) shown_.sessions.insert(subject);
    add_links(lineage_subjects(request_.services().sessions.host(), subject));
    for (const LoggedChange& change : changes) {
      if ((!project_id.empty() && change.file.project_id != project_id) || change.turn.ended_at < since) continue;
      if (!change.turn.direction_name.empty()) shown_.directions.insert(change.turn.direction_name);
      if (shown_.sessions.insert(change.turn.session()).second) add_links(change.turn.subjects);
      files_.emplace(change.file.project_id, change.file.path);
      turns_.insert(change.turn.id);
    }
  }

  ShownLineage finish() {
    const auto& roots = request_.scope().roots;
    std::vector<std::pair<const Root*, std::string>> wanted;
    for (const auto& [project_id, path] : files_) {
      const auto root = std::ranges::find(roots, project_id, &Root::project_id);
      if (root != roots.end() && wanted.size() < files_traced_for_lineage && expect(*root, path))
        wanted.emplace_back(&*root, path);
    }
    for (const auto& [root, path] : wanted) trace(*root, path);
    const std::size_t untraced = files_.size() - shown_.files.size();
    if (untraced > 0) {
      request_.notice(fmt::format("Left out: {} outside this scope, unreadable, or past the first {}.",
                                  counted(untraced, "file"), files_traced_for_lineage));
    }
    shown_.partial = untraced > 0;
    return shown_;
  }

 private:
  bool is_withheld(const std::string& workspace_id) const {
    return discreet_ && workspace_id != request_.session()->record().workspace_id;
  }

  void add_links(const std::vector<std::string>& subjects) {
    for (const LineageLink& link : links_of(database_, subjects)) {
      if (!seen_.insert(link.project_id + '/' + link.reference).second) continue;
      shown_.links.push_back(shown_link(request_, link));
    }
  }

  bool expect(const Root& root, const std::string& path) try {
    tracer_.expect(locate_for(request_, root.name + ':' + path, Intent::read).path());
    return true;
  } catch (const Error&) {
    return false;
  }

  void trace(const Root& root, const std::string& path) try {
    const std::string label = root.name + ':' + path;
    bool uncommitted = false;
    bool committed = false;
    for (const TracedChange& traced : tracer_.origins_at(locate_for(request_, label, Intent::read)).changes) {
      if (!turns_.contains(traced.change.turn.id)) continue;
      uncommitted = uncommitted || traced.uncommitted;
      committed = committed || !traced.commits.empty();
      for (const TracedCommit& commit : traced.commits) {
        if (!seen_.insert(root.name + ':' + commit.id).second) continue;
        shown_.commits.push_back({commit, root.name});
      }
    }
    const char* state = committed ? "committed" : "no trace in this copy";
    shown_.files.push_back({label, uncommitted ? "not committed" : state});
  } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::cancelled) throw;
  }

  Request& request_;
  Database& database_;
  bool discreet_;
  FileTracer tracer_{request_};
  ShownLineage shown_;
  std::set<std::pair<std::string, std::string>> files_;  // project and path
  std::set<std::int64_t> turns_;
  std::set<std::string> seen_;
};

ShownLineage lineage_of(Request& request, const std::string& id, bool discreet) {
  Database& database = request.services().database;
  const auto session = request.session();
  LineageReport report(request, discreet);
  const auto directions = Directions(database).of_workspace(session->record().workspace_id);
  if (const auto direction = std::ranges::find(directions, id, &Direction::name); direction != directions.end()) {
    report.add(direction->id);
  } else if (id.find('/') != std::string::npos) {
    const auto [owner, name] = parse_proposal_label(session->scope(), id);
    const auto links = links_to(database, LinkKind::proposal, name, owner->project_id);
    const Boundary boundary = boundary_of(request);
    const Proposals proposals(database, boundary);
    if (links.empty()) proposals.named(id);  // Throws if there is none.
    const auto generation = proposals.latest_generation(*owner, name);
    for (const LineageLink& link : links) {
      if (!generation || link.is_of_generation(*generation))
        report.add(link.subject, owner->project_id, link.created_at);
    }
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

struct LineageArguments {
  BANYAN_POSITIONAL(std::string, id, "A task, a session, a plan, a direction, or a proposal as PROJECT/ID");
};
BOOST_DESCRIBE_STRUCT(LineageArguments, (), (id));

ShownLineage lineage_command(Request& request, const LineageArguments& given) {
  return lineage_of(request, given.id, false);
}

ShownLineage lineage_tool(Request& request, const IdArgument& given) { return lineage_of(request, given.id, true); }

}  // namespace

Operations lineage_operations() {
  return {
      {.name = "why",
       .reach = Reach::direction,
       .summary = "Go from code back to the conversation, the task and the decision behind it",
       .handler = handler_of<why_command, origins_text>},
      {.name = "why",
       .door = Door::tool,
       .summary = "The prompt, task, decision and commits behind root:path or root:path:line.",
       .handler = handler_of<why_tool, origins_text>},
      {.name = "lineage",
       .summary = "Show the sessions, decisions, commits and files that came of some work",
       .handler = handler_of<lineage_command, lineage_text>},
      {.name = "lineage",
       .door = Door::tool,
       .summary = "The commits and files of a task, session, plan, direction or PROJECT/proposal.",
       .handler = handler_of<lineage_tool, lineage_text>},
  };
}

}  // namespace banyan
