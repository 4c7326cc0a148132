// The inbox's reports on merges that a crash has interrupted.
#include <fmt/format.h>

#include "api/request.h"
#include "api/session/inbox.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/merge/merge_notices.h"

namespace banyan {
namespace {

std::vector<InboxItem> merge_recovery_items(Request& request) {
  Database& database = request.services().database;
  std::vector<InboxItem> items;
  for (const MergeNotice& notice : MergeNotices(database).waiting()) {
    const auto direction = Directions(database).with_id(notice.direction_id);
    if (!direction) continue;
    InboxItem& item = items.emplace_back();
    item.id = notice.id;
    item.kind = InboxKind::recovery;
    item.title = fmt::format("An interrupted merge of {} {}", direction->name,
                             notice.unfinished ? "is unfinished" : "was recovered");
    item.origin = "Banyan";
    for (const auto line : split(notice.text, '\n')) item.details.emplace_back(line);
    item.since.time = notice.created_at;
    item.workspace_id = direction->workspace_id;
    item.direction_id = direction->id;
    item.direction = direction->name;
  }
  return items;
}

bool dismiss_merge_recovery(Request& request, const std::string& id, Decision /*either*/) {
  return MergeNotices(request.services().database).dismiss(id);
}

}  // namespace

InboxSource merge_recovery_inbox() { return {merge_recovery_items, dismiss_merge_recovery}; }

}  // namespace banyan
