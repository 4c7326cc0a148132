#pragma once

#include "base/json.h"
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
std::vector<RepositoryReport> report_on(const Session& session, const std::vector<ScopedRepository>& repositories,
                                        Detail detail, const std::stop_token& stop);

/// One line: the name, then the branch and how many files changed, or why there is no status.
std::string status_heading(const RepositoryReport& report);

/// The heading, and a line for each file.
std::string status_text(const RepositoryReport& report);

json::object status_json(const RepositoryReport& report);

}  // namespace banyan
