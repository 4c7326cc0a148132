#pragma once

#include "base/json_of.h"
#include "session/record.h"

namespace banyan {

struct Services;

/// An error that is part of a reply.
struct CauseAndRemedy {
  std::string cause;
  std::string remedy;
};
BOOST_DESCRIBE_STRUCT(CauseAndRemedy, (), (cause, remedy));

struct ShownRoot {
  std::string name;
  fs::path path;
  std::string_view kind;
  std::string_view access;
  bool primary = false;
  bool active = false;
  std::optional<std::string> project_id;
  std::optional<std::string> parent;
};
BOOST_DESCRIBE_STRUCT(ShownRoot, (), (name, path, kind, access, primary, active, project_id, parent));

ShownRoot shown_root(const Scope& scope, const Root& root);

struct SessionSnapshot : SessionRecord {
  std::optional<std::string> workspace() const { return unless_empty(workspace_name); }
  std::optional<std::string> direction() const { return unless_empty(direction_name); }
  std::optional<std::string> forked_from() const { return unless_empty(SessionRecord::forked_from); }
  IsoTime created_at() const { return {SessionRecord::created_at}; }
  std::optional<fs::path> boundary() const { return unless_empty(scope.boundary); }
  std::vector<ShownRoot> roots() const;
};
BOOST_DESCRIBE_STRUCT(SessionSnapshot, (),
                      (id, kind, workspace, direction, forked_from, created_at, sandboxed, boundary, roots));

/// What tells a chat from others in a list.
struct ChatSummary {
  std::optional<std::string> title;
  std::optional<std::string> agent;
  std::optional<std::string> role;  // in a team
  IsoTime used_at;
};
BOOST_DESCRIBE_STRUCT(ChatSummary, (), (title, agent, role, used_at));

ChatSummary chat_summary(const Services& services, const SessionRecord& record);

}  // namespace banyan
