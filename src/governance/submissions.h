#pragma once

#include "base/time.h"
#include "governance/proposal_set.h"

namespace banyan {

struct SqlValue;

namespace submission_kind {
inline constexpr const char* plan = "plan";
inline constexpr const char* proposals = "proposals";
}  // namespace submission_kind

namespace submission_state {
inline constexpr const char* waiting = "waiting";
inline constexpr const char* approved = "approved";
inline constexpr const char* rejected = "rejected";
inline constexpr const char* superseded = "superseded";
}  // namespace submission_state

/// A plan or a set of proposals that an agent puts to the user. Its content never changes, so an answer to an id is
/// an answer to exactly what was shown under it.
struct Submission {
  std::string id;
  std::string session;
  std::string kind;
  std::string title;
  std::string text;  // all that the user agrees to
  std::string state;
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
