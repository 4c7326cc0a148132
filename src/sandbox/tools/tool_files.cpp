#include "sandbox/tools/tool_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "os/handles.h"
#include "sandbox/caches.h"
#include "sandbox/directory_key.h"

namespace banyan {

ToolFiles::ToolFiles(MountTable& mounts, const SandboxPolicy& sandbox, SandboxPlan& planned, bool landlock,
                     std::vector<fs::path> granted)
    : table(mounts),
      policy(sandbox),
      plan(planned),
      for_landlock(landlock),
      home(sandbox.caller.home()),
      granted_(std::move(granted)) {
  if (policy.scope.boundary.has_relative_path()) granted_.push_back(policy.scope.boundary);
  for (const Root& root : policy.scope.roots) granted_.push_back(root.path);
}

bool ToolFiles::is_users_choice(const fs::path& real) const {
  return table.shows(real) && std::ranges::any_of(granted_, [&](const fs::path& top) { return is_within(real, top); });
}

fs::path ToolFiles::place_for(const fs::path& spelling, const fs::path& real) const {
  const auto parent = table.resolve(spelling.parent_path());
  return parent && !table.shows(*parent) ? *parent / spelling.filename() : real;
}

fs::path ToolFiles::copy_for(const fs::path& place, std::string_view variant) const {
  const fs::path copies = fs::weakly_canonical(private_files(policy.directories)) / "copies";
  return copies / directory_key(fs::path(variant) / place.relative_path());
}

void ToolFiles::show_copy(const fs::path& place, const fs::path& copy, std::string_view text) const {
  if (read_file(copy) != text) {
    private_directory(copy.parent_path());
    const Fd file = open_file(copy, O_WRONLY | O_CREAT);
    write_all(file.get(), text);
    if (ftruncate(file.get(), static_cast<off_t>(text.size())) != 0) throw system_error("write " + copy.string());
  }
  table.add({MountKind::read, place, copy});
}

fs::path ToolFiles::make_private(const fs::path& path) const {
  const auto real = table.resolve(path);
  if (!real || is_within(home, *real) || is_users_choice(*real)) return {};
  const Mount* outer = table.covering(*real);
  if (outer != nullptr && outer->path == *real && !outer->shows_host()) {
    return outer->kind == MountKind::write ? outer->source : fs::path();
  }
  const fs::path source = private_directory(private_store(policy) / directory_key(*real));
  table.add({MountKind::write, *real, source});
  return source;
}

fs::path ToolFiles::moved_by(std::string_view variable_name, const fs::path& otherwise) const {
  const fs::path path = variable(plan.env, variable_name);
  return path.is_absolute() ? path : otherwise;
}

fs::path ToolFiles::expanded(const std::string& typed) const {
  for (const std::string_view start : {"~/", "${HOME}/", "${user.home}/"}) {
    if (typed.starts_with(start)) return home / typed.substr(start.size());
  }
  return typed;
}

std::optional<std::string> read_tool_file(const fs::path& real) {
  const Fd file = try_open_beneath(try_open_canonical(real.parent_path()), real.filename(), OpenAs::input);
  if (!file) return std::nullopt;
  const FileStatus status = status_of(file);
  if (status.type != FileType::file || status.size > 1 << 20) return std::nullopt;
  return read_all(file.get());
}

}  // namespace banyan
