#include "git/linked_parts.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/shell.h"
#include "os/handles.h"

namespace banyan {

bool LinkedPart::holds_history() const { return name == "objects" || name == "refs" || name == "logs"; }

std::vector<LinkedPart> linked_parts(const fs::path& common_dir) {
  std::vector<LinkedPart> parts;
  const Fd top = try_open_canonical(common_dir);
  const auto add_links_in = [&](const std::string& folder, const auto& counts) {
    const Fd opened = try_open_beneath(top, folder, OpenAs::directory);
    for (const auto& [name, type] : opened ? list_entries(opened) : std::vector<DirectoryEntry>()) {
      const auto text = type == FileType::link && counts(name) ? try_read_link(opened, name) : std::nullopt;
      std::error_code unreadable;
      if (text && fs::exists(common_dir / folder / *text, unreadable))
        parts.push_back({folder + name, normal_path(common_dir / folder / *text)});
    }
  };
  add_links_in("", [](const std::string& name) {
    return name == "hooks" || name == "info" || name == "config" || name == "packed-refs" ||
           LinkedPart{name}.holds_history();
  });
  add_links_in("info/", [](const std::string& name) { return name == "exclude" || name == "attributes"; });
  add_links_in("hooks/", [](const std::string& name) { return name.find('.') == std::string::npos; });
  return parts;
}

void require_excludes_in_sight(const Git& git, const fs::path& common_dir) {
  const fs::path file = common_dir / "info/exclude";
  for (const LinkedPart& part : linked_parts(common_dir)) {
    if ((part.name != "info" && part.name != "info/exclude") || !entry_exists(file)) continue;
    if (git.try_run({"hash-object", "--no-filters", "--", file}).status == 0) continue;
    throw Error(
        ErrorKind::refused,
        fmt::format("{} leads out of the sandbox, so the files that it ignores would be committed", file.string()),
        fmt::format("`banyan grant read {} --global` lets git read it.", shell_word(part.target.native())));
  }
}

}  // namespace banyan
