#include "api/session_view.h"

namespace banyan {
namespace {

json::value text_or_null(const std::string& text) { return text.empty() ? json::value() : json::value(text); }

}  // namespace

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

}  // namespace banyan
