#pragma once

#include "base/json_of.h"
#include "repository/repositories.h"

namespace banyan {

/// What was learned of one repository or plain folder.
struct RepositoryReport {
  ScopedRepository repository;
  RepositoryStatus status;
  std::string diff;
  std::string error;
};

enum class Detail { status, diff };

/// Asks the repositories in parallel. One that fails gets an `error`, and the others are unaffected.
std::vector<RepositoryReport> report_on(const SessionScope& session, const std::vector<ScopedRepository>& repositories,
                                        Detail detail, const std::stop_token& stop);

/// One line: the name, then the branch and how many files changed, or why there is no status.
std::string status_heading(const RepositoryReport& report);

/// The heading, and a line for each file.
std::string status_text(const RepositoryReport& report);

struct BranchStanding {
  std::optional<std::string> branch;
  std::optional<std::string> head;
  std::optional<std::string> upstream;
  std::int64_t ahead;
  std::int64_t behind;
};
BOOST_DESCRIBE_STRUCT(BranchStanding, (), (branch, head, upstream, ahead, behind));

struct ShownRepository {
  std::string name;
  std::string root;
  fs::path path;
  bool git;
  std::optional<std::string> note;
  std::optional<std::string> error;
  Spread<BranchStanding> standing;  // unless it is a plain folder, or git failed
};
BOOST_DESCRIBE_STRUCT(ShownRepository, (), (name, root, path, git, note, error, standing));

ShownRepository shown_repository(const RepositoryReport& report);

}  // namespace banyan
