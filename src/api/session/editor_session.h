#pragma once

#include "base/json_of.h"
#include "scope/scope.h"

// What `banyan acp` asks the daemon, beside the steps of any chat.
namespace banyan {

struct EditorRoot {
  std::string name;
  fs::path path;
  fs::path mainline_path;  // empty outside a direction
};
BOOST_DESCRIBE_STRUCT(EditorRoot, (), (name, path, mainline_path));

struct EditorScope {
  std::vector<EditorRoot> roots;
};
BOOST_DESCRIBE_STRUCT(EditorScope, (), (roots));

struct EditorChat {
  std::string id;
  std::string title;
  std::string used_at;
};
BOOST_DESCRIBE_STRUCT(EditorChat, (), (id, title, used_at));

struct EditorChats {
  std::vector<EditorChat> chats;
};
BOOST_DESCRIBE_STRUCT(EditorChats, (), (chats));

}  // namespace banyan
