#include "api/session/session_view.h"

#include "api/services.h"
#include "base/mapped.h"
#include "base/text.h"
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
  constexpr std::size_t title_limit = 120;
  const std::string prompt = Transcript(services.database, record.id).first_prompt();
  const std::string_view start = utf8_prefix(trim(prompt), title_limit);
  ChatSummary summary{unless_empty(std::string(start.substr(0, start.find('\n')))),
                      unless_empty(load_chat_record(services.database, record.id).agent)};
  if (const auto member = services.teams.store().member(record.id)) {
    summary.role = member->role;
  } else if (services.teams.store().is_orchestrator(record)) {
    summary.role = "orchestrator";
  }
  return summary;
}

}  // namespace banyan
