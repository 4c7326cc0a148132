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
    database_.execute(
        "UPDATE submissions SET state = ? WHERE session = ? AND kind = ? AND title = ?",
        {word_of(SubmissionState::superseded), submission.session, word_of(submission.kind), submission.title});
    database_.execute("INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?, ?)",
                      {submission.id, submission.session, word_of(submission.kind), submission.title, submission.text,
                       word_of(submission.state), submission.submitted_at});
    for (const IntendedProposal& each : submission.proposals) {
      database_.execute("INSERT INTO submitted_proposals VALUES (?, ?, ?, ?, ?, ?)",
                        {submission.id, each.project, each.project_id, each.id, each.change, each.generation});
      for (const Prerequisite& needed : each.prerequisites) {
        database_.execute("INSERT INTO submitted_prerequisites VALUES (?, ?, ?, ?, ?)",
                          {submission.id, each.project_id, needed.project, needed.id, needed.project_id});
      }
    }
  });
  return submission;
}

bool Submissions::answer(const std::string& id, bool approved) {
  const auto state = approved ? SubmissionState::approved : SubmissionState::rejected;
  return database_.execute("UPDATE submissions SET state = ? WHERE id = ? AND state = ?",
                           {word_of(state), id, word_of(SubmissionState::waiting)}) > 0;
}

std::vector<Submission> Submissions::waiting() const {
  return select("state = ?", {word_of(SubmissionState::waiting)});
}
std::vector<Submission> Submissions::plans() const { return select("kind = ?", {word_of(SubmissionKind::plan)}); }

std::vector<Submission> Submissions::current(const std::string& session) const {
  return select("session = ? AND state != ?", {session, word_of(SubmissionState::superseded)});
}

std::optional<Submission> Submissions::find(const std::string& id) const {
  auto found = select("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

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
  std::vector<Submission> found;
  for (const Row& row :
       database_.query("SELECT id, session, kind, title, text, state, submitted_at FROM submissions WHERE " +
                           condition + " ORDER BY rowid",
                       parameters)) {
    Submission each{row.text(0),   row.text(1), enum_named<SubmissionKind>(row.text(2)).value(),
                    row.text(3),   row.text(4), enum_named<SubmissionState>(row.text(5)).value(),
                    row.integer(6)};
    for (const Row& entry : database_.query("SELECT name, project, id, change, generation FROM submitted_proposals "
                                            "WHERE submission = ? ORDER BY rowid",
                                            {each.id})) {
      IntendedProposal proposal{entry.text(0), entry.text(1), entry.text(2), entry.text(3), entry.integer(4)};
      proposal.submitted_at = each.submitted_at;
      for (const Row& needed : database_.query("SELECT name, id, project FROM submitted_prerequisites "
                                               "WHERE submission = ? AND owner = ? ORDER BY rowid",
                                               {each.id, proposal.project_id})) {
        proposal.prerequisites.push_back({needed.text(0), needed.text(1), needed.text(2)});
      }
      each.proposals.push_back(std::move(proposal));
    }
    found.push_back(std::move(each));
  }
  return found;
}

}  // namespace banyan
