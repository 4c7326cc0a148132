// The uncommitted work of every repository in the scope, for a person.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/tools/status_view.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "session/in_direction.h"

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

Reply show_repositories(Request& request, Detail detail) {
  auto reports = report_on(*request.session(), repositories_in(request.services().tables, boundary_of(request)), detail,
                           request.stop());
  bound_diffs(reports);
  for (const auto& notice : direction_notices(*request.session())) request.notice(notice);
  Reply reply;
  json::array data;
  for (const RepositoryReport& report : reports) {
    if (!report.error.empty()) reply.exit_status = 1;
    if (request.options().json) {
      json::object item = status_json(report);
      if (detail == Detail::diff) item["diff"] = report.diff;
      data.push_back(std::move(item));
    } else if (detail == Detail::status) {
      reply.text += status_text(report);
    } else {
      if (report.repository.is_plain() || !report.error.empty()) request.notice(status_heading(report));
      if (!report.status.warnings.empty()) request.notice(report.repository.name() + "  " + report.status.warnings);
      reply.text += report.diff;
    }
  }
  reply.data = json::object{{"repositories", std::move(data)}};
  return reply;
}

}  // namespace

Operations status_operations() {
  return {
      {.name = "status",
       .summary = "Show the branch and changed files of every repository",
       .handler = [](Request& request) { return show_repositories(request, Detail::status); }},
      {.name = "diff",
       .summary = "Show the uncommitted changes of every repository, untracked files too",
       .handler = [](Request& request) { return show_repositories(request, Detail::diff); }},
  };
}

}  // namespace banyan
