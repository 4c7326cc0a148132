#include "api/knowledge/lineage_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/transcript.h"
#include "files/read.h"
#include "governance/stored_text.h"
#include "governance/workspace_tasks.h"
#include "repository/repositories.h"
#include "session/session.h"

namespace banyan {
namespace {

constexpr std::size_t quoted_words_bytes = 600;

std::string labelled_words(std::string_view label, std::string_view words) {
  words = trim(words);
  const std::string_view start = utf8_prefix(words, quoted_words_bytes);
  std::string text;
  for (const auto line : split(start, '\n')) text += fmt::format("  {:<9} {}\n", text.empty() ? label : "", line);
  if (start.size() < words.size()) text.insert(text.size() - 1, "…");
  return text;
}

/// As in "3-5, 9".
std::string line_ranges(const std::vector<std::size_t>& lines) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(lines[first]) : fmt::format("{}-{}", lines[first], lines[last]));
  }
  return join(ranges, ", ");
}

/// A proposal decides only for its owner, and nothing decides for what came before it. The proposal is put first.
std::optional<LineageLink> decision_among(const std::vector<LineageLink>& links, const LoggedChange& change) {
  for (const LinkKind kind : {LinkKind::proposal, LinkKind::plan}) {
    for (const LineageLink& link : links) {
      const bool binds = link.project_id.empty() || link.project_id == change.file.project_id;
      if (link.kind == kind && binds && link.created_at <= change.turn.ended_at) return link;
    }
  }
  return std::nullopt;
}

std::string owner_of_link(Request& request, const LineageLink& link) {
  const auto& roots = request.scope().roots;
  const auto root = std::ranges::find(roots, link.project_id, &Root::project_id);
  return root != roots.end() && !link.project_id.empty() ? root->name : link.project_id;
}

}  // namespace

void FileTracer::expect(const fs::path& file) {
  if (request_.scope().owner(file) == nullptr) return;
  const auto repository = repository_holding(request_.scope(), file);
  if (!repository.is_plain()) expected_[repository.work_tree].push_back(file.lexically_relative(repository.work_tree));
}

FileOrigins FileTracer::origins_at(const Location& file) {
  const auto session = request_.session();
  const Root* root = session->scope().owner(file.path());
  if (root == nullptr) {
    throw Error(ErrorKind::refused, fmt::format("{} is in no root, and lineage follows the roots only", file.label()));
  }
  TracedFile traced{.project_id = root->project_id,
                    .path = file.path().lexically_relative(root->path),
                    .direction_id = session->record().direction_id};
  if (const auto status = file.status()) {
    if (status->type != FileType::file) throw Error(ErrorKind::usage, file.label() + " is not a file");
    if (read_page(file, {.line_count = 1}).encoding != "binary") traced.bytes = read_text(file);
  }
  if (const auto repository = repository_holding(session->scope(), file.path()); !repository.is_plain()) {
    const fs::path& top = repository.work_tree;
    if (!repositories_.contains(top))
      repositories_.try_emplace(top, session->git(top), expected_[top], request_.stop());
    traced.git = &repositories_.at(top);
    traced.git_path = file.path().lexically_relative(repository.work_tree);
  }
  return trace_file(ChangeLog(request_.services().database), traced);
}

ShownLink shown_link(Request& request, const LineageLink& link) {
  ShownLink shown{link.kind, link.reference, link.title};
  if (link.kind == LinkKind::proposal) shown.project = owner_of_link(request, link);
  return shown;
}

std::string describe_link(const ShownLink& link) {
  return fmt::format("{} {}{}{}{}", word_of(link.kind), link.project ? *link.project + '/' : "", link.id,
                     link.title.empty() ? "" : ": ", first_words(link.title, 200));
}

std::string describe_commit(const TracedCommit& commit) { return commit.id.substr(0, 10) + ' ' + commit.subject; }

ShownTrace shown_trace(Request& request, const TracedChange& traced, bool discreet) {
  Database& database = request.services().database;
  const LoggedTurn& turn = traced.change.turn;
  const LoggedFile& file = traced.change.file;
  ShownTrace trace{.session = turn.session(),
                   .direction = turn.direction_name,
                   .turn = turn.id,
                   .kind = turn.kind,
                   .time = {turn.started_at},
                   .moved_from = unless_empty(file.moved_from),
                   .concurrent_sessions = Strings(traced.rivals.begin(), traced.rivals.end()),
                   .commits = traced.commits,
                   .uncommitted = traced.uncommitted,
                   .lines = traced.lines,
                   .lines_recorded = file.has_lines,
                   .lines_summary = traced.lines.empty() ? "none of this copy's" : line_ranges(traced.lines)};
  if (!file.has_lines) trace.lines_summary = "not recorded: the change was too large or could not be read";
  if (file.has_lines && file.content.empty()) trace.lines_summary = "it deleted the file";
  if (discreet && turn.workspace_id != request.session()->record().workspace_id) return trace;

  const FoldedTurn words =
      turn.prompt_seq > 0 ? Transcript(database, turn.session()).turn_after(turn.prompt_seq - 1) : FoldedTurn();
  trace.prompt = unless_empty(words.prompt.value_or("")).value_or(turn.title);
  trace.transcript_deleted = turn.prompt_seq > 0 && !words.prompt;
  trace.answer = utf8_prefix(trim(words.answer), quoted_words_bytes);
  trace.longer_answer = words.answer;
  const auto links = links_of(database, turn.subjects);
  if (const auto task = std::ranges::find(links, LinkKind::task, &LineageLink::kind); task != links.end()) {
    trace.task = shown_link(request, *task);
    if (const auto today = WorkspaceTasks(database, turn.workspace_id).find(task->reference))
      trace.task->title = today->title;
  }
  trace.decision = NoDecision();
  if (const auto decision = decision_among(links, traced.change)) trace.decision = shown_link(request, *decision);
  return trace;
}

std::string trace_text(const ShownTrace& trace) {
  std::string text = fmt::format("Session {}{}, {} turn {}, {}\n", trace.session,
                                 trace.direction.empty() ? "" : " in direction " + trace.direction, word_of(trace.kind),
                                 trace.turn, iso_time(trace.time.time));
  if (trace.prompt && trace.decision) {
    text += labelled_words(trace.kind == TurnKind::chat || trace.kind == TurnKind::prompt ? "prompt" : "command",
                           *trace.prompt);
    if (trace.transcript_deleted) text += labelled_words("", "[its transcript has been deleted]");
    text += labelled_words("answer", trace.longer_answer);
    if (trace.task) text += labelled_words("task", trace.task->id + ": " + trace.task->title);
    const auto* decision = std::get_if<ShownLink>(&*trace.decision);
    text += labelled_words("decision", decision != nullptr ? describe_link(*decision) : "Direct: no plan or proposal");
  } else {
    text += labelled_words("prompt", "[withheld: that session is of another workspace]");
  }
  for (const TracedCommit& commit : trace.commits) text += labelled_words("commit", describe_commit(commit));
  if (trace.uncommitted) text += labelled_words("commit", "not committed");
  if (trace.moved_from) text += labelled_words("moved", "from " + *trace.moved_from);
  if (!trace.concurrent_sessions.empty()) {
    text += labelled_words(
        "unsure", join(trace.concurrent_sessions, ", ") + " ran at the same time, and may have written these lines");
  }
  return text + labelled_words("lines", trace.lines_summary);
}

}  // namespace banyan
