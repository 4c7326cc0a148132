#include "governance/submissions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "files/text_file.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::size_t longest_plan = 100'000;
constexpr std::size_t longest_plan_title = 200;

Columns submission_columns(Submission& submission) {
  return {{"id", submission.id},
          {"session", submission.session},
          {"kind", submission.kind},
          {"title", submission.title},
          {"text", submission.text},
          {"state", submission.state},
          {"submitted_at", submission.submitted_at}};
}

Columns intended_columns(IntendedProposal& proposal) {
  return {{"name", proposal.project},
          {"project", proposal.project_id},
          {"id", proposal.id},
          {"change", proposal.change},
          {"generation", proposal.generation}};
}

Columns prerequisite_columns(Prerequisite& needed) {
  return {{"name", needed.project}, {"id", needed.id}, {"project", needed.project_id}};
}

}  // namespace

Submission Submissions::submit_plan(const std::string& session, std::string_view title, std::string_view text) {
  title = trim(title);
  text = trim(without_bom(text));
  if (title.empty() || text.empty()) throw Error(ErrorKind::usage, "a plan needs a title and a text");
  if (text.size() > longest_plan || title.size() > longest_plan_title || title.find('\n') != std::string_view::npos) {
    throw Error(ErrorKind::refused,
                fmt::format("a plan has a one-line title of at most {} bytes, and at most {} of text",
                            longest_plan_title, human_size(longest_plan)),
                "Shorten it.");
  }
  return store({.session = session,
                .kind = SubmissionKind::plan,
                .title = valid_utf8(title),
                .text = valid_utf8(with_plain_line_ends(text))});
}

Submission Submissions::submit_set(const std::string& session, std::vector<IntendedProposal> set) {
  std::vector<std::string> lines;
  for (const IntendedProposal& each : set) {
    if (each.change.empty()) {
      throw Error(ErrorKind::usage, fmt::format("{} does not say which contract changes", each.label()),
                  "Write `PROJECT/ID: the change`. A project whose contracts stay needs no proposal.");
    }
    lines.push_back(fmt::format("{}: {}", each.label(), each.change));
    for (const Prerequisite& needed : each.prerequisites) lines.push_back("  after " + needed.label());
  }
  return store({.session = session,
                .kind = SubmissionKind::proposals,
                .title = "Set of proposals",
                .text = join(lines, "\n"),
                .proposals = std::move(set)});
}

Submission Submissions::store(Submission submission) {
  submission.id = new_id('a');
  submission.state = SubmissionState::waiting;
  submission.submitted_at = now();
  database_.transaction([&] {
    database_.execute("UPDATE submissions SET state = ? WHERE session = ? AND kind = ? AND title = ?",
                      {SubmissionState::superseded, submission.session, submission.kind, submission.title});
    database_.write("INSERT INTO submissions", submission_columns, submission);
    for (const IntendedProposal& each : submission.proposals) {
      database_.write("INSERT INTO submitted_proposals", intended_columns, each, {{"submission", submission.id}});
      for (const Prerequisite& needed : each.prerequisites) {
        database_.write("INSERT INTO submitted_prerequisites", prerequisite_columns, needed,
                        {{"submission", submission.id}, {"owner", each.project_id}});
      }
    }
  });
  return submission;
}

bool Submissions::answer(const std::string& id, bool approved) {
  const auto state = approved ? SubmissionState::approved : SubmissionState::rejected;
  return database_.execute("UPDATE submissions SET state = ? WHERE id = ? AND state = ?",
                           {state, id, SubmissionState::waiting}) > 0;
}

std::vector<Submission> Submissions::waiting() const { return select("state = ?", {SubmissionState::waiting}); }
std::vector<Submission> Submissions::plans() const { return select("kind = ?", {SubmissionKind::plan}); }

std::vector<Submission> Submissions::current(const std::string& session) const {
  return select("session = ? AND state != ?", {session, SubmissionState::superseded});
}

std::optional<Submission> Submissions::find(const std::string& id) const { return first_of(select("id = ?", {id})); }

IntendedProposal Submissions::confirmed_entry(const std::string& session, const Root& project) const {
  const auto refusal = [&](std::string_view why, const std::string& hint) {
    return Error(ErrorKind::refused, fmt::format("no proposal for {} is confirmed: {}", project.name, why), hint);
  };
  const auto all = current(session);
  const auto set = std::ranges::find(all, SubmissionKind::proposals, &Submission::kind);
  if (set == all.end()) throw refusal("this session has submitted no set", "Call submit_proposals first.");
  if (set->state == SubmissionState::waiting) {
    throw refusal(
        "the set waits for the user",
        fmt::format("End your turn. The user answers in the chat or with `banyan inbox approve {}`.", set->id));
  }
  if (set->state == SubmissionState::rejected) {
    throw refusal("the user rejected the set", "Ask what should differ, and submit another.");
  }
  const auto entry = std::ranges::find(set->proposals, project.project_id, &IntendedProposal::project_id);
  if (entry == set->proposals.end()) throw refusal("it is not in the set", "Submit the whole set again, with it.");
  return *entry;
}

std::vector<Submission> Submissions::select(const std::string& condition,
                                            const std::vector<SqlValue>& parameters) const {
  auto found = database_.select(submission_columns, "submissions WHERE " + condition + " ORDER BY rowid", parameters);
  for (Submission& each : found) {
    each.proposals =
        database_.select(intended_columns, "submitted_proposals WHERE submission = ? ORDER BY rowid", {each.id});
    for (IntendedProposal& proposal : each.proposals) {
      proposal.submitted_at = each.submitted_at;
      proposal.prerequisites = database_.select(
          prerequisite_columns, "submitted_prerequisites WHERE submission = ? AND owner = ? ORDER BY rowid",
          {each.id, proposal.project_id});
    }
  }
  return found;
}

}  // namespace banyan
