#include "api/tools/status_view.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "base/text.h"
#include "repository/uncommitted_diff.h"

namespace banyan {
namespace {

constexpr std::size_t statuses_at_once = 8;

std::string branch_summary(const RepositoryStatus& status) {
  std::string text = status.branch.empty() ? "detached" : "on " + status.branch;
  text += status.head.empty() ? ", no commits yet" : " at " + status.head.substr(0, 10);
  if (status.upstream.empty()) return text;
  if (status.upstream_gone) return text + fmt::format(", upstream {} is gone", status.upstream);
  if (status.ahead == 0 && status.behind == 0) return text + ", level with " + status.upstream;
  return text + fmt::format(", {} ahead and {} behind {}", status.ahead, status.behind, status.upstream);
}

std::string entry_summary(const StatusEntry& entry) {
  std::vector<std::string> parts;
  if (entry.staged != FileState::unchanged) parts.push_back(fmt::format("{} (staged)", name_of(entry.staged)));
  if (entry.unstaged != FileState::unchanged) parts.emplace_back(name_of(entry.unstaged));
  return join(parts, ", ");
}

/// A name with a line break must not pass for two entries.
std::string on_one_line(const std::string& label) {
  return label.find('\n') == std::string::npos ? label : public_json(json::value(label));
}

}  // namespace

std::vector<RepositoryReport> report_on(const SessionScope& session, const std::vector<ScopedRepository>& repositories,
                                        Detail detail, const std::stop_token& stop) {
  std::vector<RepositoryReport> reports(repositories.size());
  const auto work = [&](const NextJob& next) {
    while (const auto job = stop.stop_requested() ? std::nullopt : next()) {
      RepositoryReport& report = reports[*job];
      report.repository = repositories[*job];
      if (report.repository.is_plain()) continue;
      try {
        report.status = status_of(session, report.repository, stop);
        if (detail == Detail::diff) report.diff = uncommitted_diff(session, report.repository, report.status, stop);
      } catch (const std::exception& error) {
        report.error = trim(fmt::format("{}\n{}", error.what(), hint_of(error)));
      }
    }
  };
  in_parallel(reports.size(), work, statuses_at_once);
  throw_if_stopped(stop);
  return reports;
}

std::string status_heading(const RepositoryReport& report) {
  const ScopedRepository& repository = report.repository;
  const std::size_t count = report.status.entries.size();
  std::string summary;
  if (repository.is_plain()) {
    summary = "plain folder, not a git repository" + (repository.note.empty() ? "" : " (" + repository.note + ")");
  } else if (!report.error.empty()) {
    summary = "error: " + report.error;
  } else {
    summary = branch_summary(report.status) + ", " + (count == 0 ? "clean" : counted(count, "changed file"));
  }
  return fmt::format("{}  {}\n", repository.name(), summary);
}

std::string status_text(const RepositoryReport& report) {
  std::string text = status_heading(report);
  for (const StatusEntry& entry : report.status.entries) {
    text += fmt::format("  {:<18} {}", entry_summary(entry), on_one_line(report.repository.label(entry.path)));
    if (!entry.original_path.empty()) text += " from " + on_one_line(report.repository.label(entry.original_path));
    text += '\n';
  }
  for (const auto line : split(report.status.warnings, '\n')) text += fmt::format("  [git: {}]\n", line);
  return text;
}

ShownRepository shown_repository(const RepositoryReport& report) {
  const auto& [repository, status, diff, error] = report;
  ShownRepository shown{repository.name(),
                        repository.root,
                        repository.directory,
                        !repository.is_plain(),
                        unless_empty(repository.note + status.warnings),
                        unless_empty(error)};
  if (repository.is_plain() || !error.empty()) return shown;
  shown.standing = BranchStanding{unless_empty(status.branch), unless_empty(status.head), unless_empty(status.upstream),
                                  status.ahead, status.behind};
  return shown;
}

}  // namespace banyan
