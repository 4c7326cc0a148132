// What a page needs and a terminal has by itself.
#include <algorithm>

#include "api/areas.h"
#include "api/change_signal.h"
#include "api/request.h"
#include "base/error.h"

namespace banyan {
namespace {

constexpr std::size_t listed_entry_limit = 2000;

Reply await_change(Request& request) {
  return {.data = {{"count", request.services().changes.wait_past(request.number("seen", 0), request.stop())}}};
}

Reply list_folder(Request& request) {
  const fs::path folder = normal_path(request.caller().absolute(request.has("path") ? request.text("path") : "."));
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error) throw Error(ErrorKind::not_found, "cannot list " + folder.string() + ": " + error.message());
  std::vector<std::pair<std::string, std::string_view>> found;
  for (const fs::directory_entry& entry : listing) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(error)) {
      found.emplace_back(name, fs::exists(entry.path() / ".git", error) ? "repository" : "folder");
    } else if (name.ends_with(".code-workspace")) {
      found.emplace_back(name, "workspace_file");
    }
  }
  std::ranges::sort(found);
  json::array entries;
  for (const auto& [name, kind] : found) {
    if (entries.size() == listed_entry_limit) break;
    entries.push_back(json::object{{"name", name}, {"path", (folder / name).string()}, {"kind", kind}});
  }
  const std::size_t left_out = found.size() - entries.size();
  return {.data = {{"path", folder.string()},
                   {"parent", folder.has_relative_path() ? json::value(folder.parent_path().string()) : json::value()},
                   {"entries", std::move(entries)},
                   {"left_out", left_out}}};
}

}  // namespace

Operations page_operations() {
  return {
      {.name = "changes.await",
       .door = Door::internal,
       .summary = "Wait until a call of any client may have changed something",
       .params = {{"seen", "The count that the last wait returned", ParamType::number}},
       .handler = await_change},
      {.name = "folder.list",
       .door = Door::internal,
       .summary = "List the folders and .code-workspace files in a folder, for a person to choose from",
       .params = {{"path", "The folder, if not the caller's"}},
       .handler = list_folder},
  };
}

}  // namespace banyan
