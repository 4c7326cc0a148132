#pragma once

#include "base/enums.h"
#include "base/time.h"
#include "governance/proposal_set.h"

namespace banyan {

struct SqlValue;

BOOST_DEFINE_ENUM_CLASS(SubmissionKind, plan, proposals);
BOOST_DEFINE_ENUM_CLASS(SubmissionState, waiting, approved, rejected, superseded);

/// A plan or a set of proposals that an agent puts to the user. Its content never changes, so an answer to an id is
/// an answer to exactly what was shown under it.
struct Submission {
  std::string id;
  std::string session;
  SubmissionKind kind{};
  std::string title;
  std::string text;  // all that the user agrees to
  SubmissionState state{};
  Timestamp submitted_at = 0;
  std::vector<IntendedProposal> proposals;
};

class Submissions {
 public:
  explicit Submissions(Database& database) : database_(database) {}

  /// Supersedes the session's plan of the same title.
  Submission submit_plan(const std::string& session, std::string_view title, std::string_view text);
  /// Supersedes the session's earlier set, even one that is confirmed.
  Submission submit_set(const std::string& session, std::vector<IntendedProposal> set);

  /// False unless it waits. Only for a person's answer.
  bool answer(const std::string& id, bool approved);

  // The oldest first.
  std::vector<Submission> waiting() const;
  std::vector<Submission> plans() const;
  /// Without the superseded ones.
  std::vector<Submission> current(const std::string& session) const;

  std::optional<Submission> find(const std::string& id) const;

  /// The project's entry in the session's set. Throws unless the user has confirmed that.
  IntendedProposal confirmed_entry(const std::string& session, const Root& project) const;

 private:
  Submission store(Submission submission);
  std::vector<Submission> select(const std::string& condition, const std::vector<SqlValue>& parameters) const;

  Database& database_;
};

}  // namespace banyan
