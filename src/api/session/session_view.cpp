#include "api/session/session_view.h"

#include "api/services.h"
#include "base/mapped.h"
#include "chat/chat_details.h"
#include "chat/chat_record.h"
#include "team/team.h"

namespace banyan {

ShownRoot shown_root(const Scope& scope, const Root& root) {
  return {.name = root.name,
          .path = root.path,
          .kind = word_of(root.kind),
          .access = access_of(root),
          .primary = &root == &scope.primary(),
          .active = &root == &scope.active(),
          .project_id = unless_empty(root.project_id),
          .parent = unless_empty(root.parent)};
}

std::vector<ShownRoot> SessionSnapshot::roots() const {
  return mapped(scope.roots, [&](const Root& root) { return shown_root(scope, root); });
}

ChatSummary chat_summary(const Services& services, const SessionRecord& record) {
  const ChatDetails details(services.database, record.id);
  ChatSummary summary{.title = unless_empty(details.title()),
                      .agent = unless_empty(load_chat_record(services.database, record.id).agent),
                      .used_at = IsoTime{details.used_at()}};
  if (const auto member = services.teams.store().member(record.id)) {
    summary.role = member->role;
  } else if (services.teams.store().is_orchestrator(record)) {
    summary.role = "orchestrator";
  }
  return summary;
}

}  // namespace banyan
