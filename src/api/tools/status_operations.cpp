// The uncommitted work of every repository in the scope, for a person.
#include <fmt/format.h>

#include "api/tools/status_view.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "session/in_direction.h"
#include "session/session.h"

namespace banyan {
namespace {

/// All diffs go to the client in one message.
void bound_diffs(std::vector<RepositoryReport>& reports) {
  std::size_t room = 34'000'000;
  for (RepositoryReport& report : reports) {
    if (report.diff.size() <= room) {
      room -= report.diff.size();
    } else {
      report.diff = fmt::format("[The diff of {}, of {}, is left out: there is too much in all.]\n",
                                report.repository.name(), human_size(report.diff.size()));
    }
  }
}

struct UncommittedFile {
  std::string path;
  std::string_view staged;
  std::string_view unstaged;
  Omittable<std::string> from;
};
BOOST_DESCRIBE_STRUCT(UncommittedFile, (), (path, staged, unstaged, from));

struct UncommittedWork : ShownRepository {
  Omittable<std::vector<UncommittedFile>> changes;
  Omittable<std::string> diff;
};
BOOST_DESCRIBE_STRUCT(UncommittedWork, (ShownRepository), (changes, diff));

UncommittedWork uncommitted_work_of(const RepositoryReport& report, Detail detail) {
  UncommittedWork work{shown_repository(report)};
  if (detail == Detail::diff) work.diff = report.diff;
  if (!work.standing) return work;
  auto& changes = work.changes.emplace();
  for (const StatusEntry& entry : report.status.entries) {
    changes.push_back({report.repository.label(entry.path), name_of(entry.staged), name_of(entry.unstaged)});
    if (!entry.original_path.empty()) changes.back().from = report.repository.label(entry.original_path);
  }
  return work;
}

/// It has either the data or the text, since both can be large.
struct RepositoryList {
  std::vector<UncommittedWork> repositories;
  std::string text;
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(RepositoryList, (), (repositories));

template <Detail detail>
RepositoryList show_repositories(Request& request) {
  auto reports = report_on(*request.session(), repositories_in(request.services().tables, boundary_of(request)), detail,
                           request.stop());
  bound_diffs(reports);
  for (const auto& notice : git_notices(*request.session())) request.notice(notice);
  RepositoryList reply;
  for (const RepositoryReport& report : reports) {
    if (!report.error.empty()) reply.exit_code = 1;
    if (request.options().json) {
      reply.repositories.push_back(uncommitted_work_of(report, detail));
    } else if (detail == Detail::status) {
      reply.text += status_text(report);
    } else {
      if (report.repository.is_plain() || !report.error.empty()) request.notice(status_heading(report));
      if (!report.status.warnings.empty()) request.notice(report.repository.name() + "  " + report.status.warnings);
      reply.text += report.diff;
    }
  }
  return reply;
}

}  // namespace

Operations status_operations() {
  return {
      {.name = "status",
       .reach = Reach::direction,
       .summary = "Show the branch and changed files of every repository",
       .handler = handler_of<show_repositories<Detail::status>, &RepositoryList::text>},
      {.name = "diff",
       .reach = Reach::direction,
       .summary = "Show the uncommitted changes of every repository, untracked files too",
       .handler = handler_of<show_repositories<Detail::diff>, &RepositoryList::text>},
  };
}

}  // namespace banyan
