#include "api/session/session_view.h"

#include "api/services.h"
#include "base/text.h"
#include "chat/chat_record.h"
#include "store/database.h"
#include "team/team.h"

namespace banyan {

json::object root_json(const Scope& scope, const Root& root) {
  return {{"name", root.name},
          {"path", root.path.string()},
          {"kind", name_of(root.kind)},
          {"access", access_of(root)},
          {"primary", &root == &scope.primary()},
          {"active", &root == &scope.active()},
          {"project_id", text_or_null(root.project_id)},
          {"parent", text_or_null(root.parent)}};
}

json::object session_json(const SessionRecord& record) {
  json::array roots;
  for (const Root& root : record.scope.roots) roots.push_back(root_json(record.scope, root));
  return {{"id", record.id},
          {"kind", record.kind},
          {"workspace", text_or_null(record.workspace_name)},
          {"direction", text_or_null(record.direction_name)},
          {"forked_from", text_or_null(record.forked_from)},
          {"created_at", iso_time(record.created_at)},
          {"sandboxed", record.sandboxed},
          {"boundary", text_or_null(record.scope.boundary)},
          {"roots", std::move(roots)}};
}

void add_chat_summary(const Services& services, const SessionRecord& record, json::object& session) {
  constexpr std::size_t title_limit = 120;
  const auto first_prompt = services.database.query(
      "SELECT body FROM events WHERE session = ? AND type = 'prompt' ORDER BY seq LIMIT 1", {record.id});
  const std::string prompt = first_prompt.empty() ? "" : string_at(parse_json(first_prompt[0].text(0)), "text");
  const std::string_view start = utf8_prefix(trim(prompt), title_limit);
  const TeamStore& team = services.teams.store();
  const auto member = team.member(record.id);
  session["title"] = text_or_null(std::string(start.substr(0, start.find('\n'))));
  session["agent"] = text_or_null(load_chat_record(services.database, record.id).agent);
  session["role"] = text_or_null(member ? member->role : team.is_orchestrator(record) ? "orchestrator" : "");
}

}  // namespace banyan
