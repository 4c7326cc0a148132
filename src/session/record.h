#pragma once

#include <string>

#include "base/enums.h"
#include "base/time.h"
#include "direction/direction.h"
#include "scope/scope.h"

namespace banyan {

/// A `new_` one is made to be used later.
BOOST_DEFINE_ENUM_CLASS(SessionKind, tool, chat, mediator, run, mcp, dev, new_);

/// What is stored of a session when it is created. None of it ever changes.
struct SessionRecord {
  std::string id;
  SessionKind kind{};
  std::string workspace_id;    // empty without a saved workspace
  std::string workspace_name;  // as it was then
  fs::path workspace_file;     // the .code-workspace file that the scope came from, if any
  std::string forked_from;
  Scope scope;
  bool sandboxed = true;
  Timestamp created_at = 0;
  std::string direction_id;  // empty on the mainline
  std::string direction_name;
  bool narrowed = false;  // from a session that can write more
};

/// "mainline" outside a direction.
inline std::string direction_name_of(const SessionRecord& record) {
  return record.direction_id.empty() ? std::string(mainline_name) : record.direction_name;
}

}  // namespace banyan
