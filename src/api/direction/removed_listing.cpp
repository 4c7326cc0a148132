#include "api/direction/removed_listing.h"

#include <fmt/format.h>

#include "api/list_paging.h"
#include "api/typed.h"
#include "base/mapped.h"
#include "base/text.h"
#include "direction/removed_directions.h"
#include "session/sessions.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

struct ListedRemoval {
  std::string id;
  std::string name;
  std::string goal;
  IsoTime removed_at;
  std::size_t sessions = 0;
  Strings unmerged;  // the projects whose work can be reopened
  Strings kept;      // refs and folders, each after its project's name
};
BOOST_DESCRIBE_STRUCT(ListedRemoval, (), (id, name, goal, removed_at, sessions, unmerged, kept));

struct RemovalList {
  std::vector<ListedRemoval> directions;
  std::size_t total = 0;
};
BOOST_DESCRIBE_STRUCT(RemovalList, (), (directions, total));

ListedRemoval listed_removal(const Services& services, const RemovedDirection& removed) {
  ListedRemoval listed{removed.id, removed.name, removed.goal, {removed.removed_at}};
  listed.sessions = services.sessions.count({removed.workspace_id, removed.name, removed.id});
  for (const KeptWork& work : removed.kept) {
    if (!work.ref.empty()) listed.unmerged.push_back(work.name);
    for (const std::string& ref : work.refs) listed.kept.push_back(work.name + ": " + ref);
    if (!work.kept_in.empty()) listed.kept.push_back(work.name + ": " + work.kept_in);
  }
  return listed;
}

RemovalList list_removals(Request& request, const ListPaging& page) {
  const auto all = RemovedDirections(request.services().database).of_workspace(request.workspace().id);
  if (all.empty()) request.notice("No removed direction has left work or sessions.");
  return {mapped(page.page_of(all, request), std::bind_front(listed_removal, std::cref(request.services()))),
          all.size()};
}

std::string removal_list_text(const RemovalList& list) {
  std::string text;
  for (const ListedRemoval& removed : list.directions) {
    text += fmt::format("{} ({}), removed {}, {}{}\n", removed.name, removed.id, time_ago(removed.removed_at.time),
                        counted(removed.sessions, "session"),
                        removed.unmerged.empty() ? "" : ", unmerged work in " + join(removed.unmerged, ", "));
    for (const std::string& kept : removed.kept) text += fmt::format("  {}\n", printable(kept));
  }
  return text;
}

}  // namespace

Operation removed_listing_operation() {
  return {.name = "direction.removed",
          .summary = "List removed directions, with the work that was kept",
          .handler = handler_of<list_removals, removal_list_text>};
}

}  // namespace banyan
