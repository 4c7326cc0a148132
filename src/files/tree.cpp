#include "files/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <ranges>

#include "base/scope_exit.h"

namespace banyan {
namespace {

constexpr std::size_t most_tree_entries = 500'000;

/// The last part of a relative path, and a handle on the directory that holds it.
struct Slot {
  Slot(const Fd& top, const fs::path& relative)
      : directory(try_open_beneath(top, relative.parent_path(), OpenAs::handle)), name(relative.filename()) {}

  Fd directory;
  std::string name;
};

Error changed_meanwhile(const std::string& label) {
  return {ErrorKind::failed, label + " was changed by another program meanwhile", "Look at it, then try again."};
}

}  // namespace

Tree::Tree(const Location& location) : location_(location) {
  const FileStatus top = location.existing();
  parent_ = location.open_parent();
  survey("", top);
}

void Tree::survey(const std::string& suffix, const FileStatus& status) {
  const std::string label = location_.label() + suffix;
  if (status.type == FileType::special) {
    throw Error(ErrorKind::refused, label + " is a FIFO, socket or device, not a regular file",
                "Move or remove it with run_command.");
  }
  if (entries_.size() == most_tree_entries) {
    throw Error(ErrorKind::refused, fmt::format("{} holds over {} entries", location_.label(), most_tree_entries),
                "Move or remove it with run_command.");
  }
  entries_.push_back({suffix, status});
  if (status.type != FileType::directory) return;

  const Fd directory = try_open_beneath(parent_, location_.name() + suffix, OpenAs::directory);
  if (!directory) throw system_error("open " + label);
  for (const DirectoryEntry& entry : list_entries(directory)) {
    if (is_git_name(entry.name)) {
      throw Error(ErrorKind::refused, label + " holds a .git, which tools never move or remove",
                  "For a submodule or a worktree, run git with run_command.");
    }
    const auto inner = try_status(directory, entry.name);
    if (!inner) throw system_error(fmt::format("examine {}/{}", label, entry.name));
    survey(suffix + "/" + entry.name, *inner);
  }
}

std::size_t Tree::file_count() const {
  return std::ranges::count_if(entries_, [](const Entry& entry) { return entry.status.type != FileType::directory; });
}

std::uint64_t Tree::disk_size() const {
  constexpr std::uint64_t block = 4096;
  std::uint64_t size = 0;
  for (const Entry& entry : entries_) size += (entry.status.size + block - 1) / block * block;
  return size;
}

void Tree::copy_entry(const Entry& entry, const Fd& directory, const std::string& name) const {
  const auto require = [&](bool done) {
    if (!done) throw system_error("copy " + label_of(entry));
  };
  const Slot to(directory, name + entry.suffix);
  if (entry.status.type == FileType::directory) return require(try_create_directory(to.directory, to.name, 0700));
  if (entry.status.type == FileType::link) {
    const Slot from(parent_, location_.name() + entry.suffix);
    const auto target = try_read_link(from.directory, from.name);
    return require(target && try_create_link(to.directory, to.name, *target));
  }
  const Fd input = try_open_beneath(parent_, location_.name() + entry.suffix, OpenAs::input);
  require(static_cast<bool>(input));
  if (!is_unchanged(entry.status, status_of(input))) throw changed_meanwhile(label_of(entry));
  const Fd output = try_create_file(to.directory, to.name);
  require(output && try_copy_content(input, output));
  copy_attributes(input, output);
  set_modified(output, entry.status.modified_ns);
  if (entry.suffix.empty()) require(try_sync(output));
}

void Tree::copy_to(const Fd& directory, const std::string& name) const {
  ScopeExit undo([&] { discard(directory, name); });
  for (const Entry& entry : entries_) copy_entry(entry, directory, name);
  // Directories get their modes last, since those may forbid adding to them.
  for (const Entry& entry : entries_ | std::views::reverse) {
    if (entry.status.type != FileType::directory) continue;
    const Fd from = try_open_beneath(parent_, location_.name() + entry.suffix, OpenAs::directory);
    const Fd to = from ? try_open_beneath(directory, name + entry.suffix, OpenAs::directory) : Fd();
    if (!to) throw system_error("copy " + label_of(entry));
    copy_attributes(from, to);
    set_modified(to, entry.status.modified_ns);
  }
  // One flush for a whole directory is far quicker than one for each file.
  if (type() == FileType::directory && !try_sync_file_system(directory))
    throw system_error("copy " + location_.label());
  undo.dismiss();
}

void Tree::require_removable() const {
  if (!may_write(parent_, ".")) throw system_error("remove " + location_.label());
  for (std::size_t i = 0; i + 1 < entries_.size(); ++i) {
    if (!entries_[i + 1].suffix.starts_with(entries_[i].suffix + "/")) continue;
    const Slot slot(parent_, location_.name() + entries_[i].suffix);
    if (!may_write(slot.directory, slot.name)) throw system_error("remove what is in " + label_of(entries_[i]));
  }
}

void Tree::remove() const {
  for (const Entry& entry : entries_ | std::views::reverse) {
    const Slot slot(parent_, location_.name() + entry.suffix);
    const auto status = slot.directory ? try_status(slot.directory, slot.name) : std::nullopt;
    if (!status && errno == ENOENT) continue;
    if (!status) throw system_error("remove " + label_of(entry));
    const bool same = entry.status.type == FileType::directory || is_unchanged(entry.status, *status);
    if (same && try_remove(slot.directory, slot.name, entry.status.type)) continue;
    throw !same || errno == ENOTEMPTY ? changed_meanwhile(label_of(entry)) : system_error("remove " + label_of(entry));
  }
}

void discard(const Fd& directory, const std::string& name) noexcept try {
  const Fd inner = try_open_beneath(directory, name, OpenAs::directory);
  if (inner) {
    set_mode(inner, 0700);
    for (const DirectoryEntry& entry : list_entries(inner)) discard(inner, entry.name);
  }
  try_remove(directory, name, inner ? FileType::directory : FileType::file);
} catch (const std::exception&) {
  return;  // What stays behind costs only space.
}

}  // namespace banyan
