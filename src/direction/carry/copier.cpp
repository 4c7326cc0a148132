#include "direction/carry/copier.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/ignored_files.h"
#include "os/delete_tree.h"
#include "os/sharing.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_relocated_file = 1 << 20;
constexpr std::size_t longest_interpreter_line = 255;  // the kernel's

/// The kernel cannot start an interpreter whose path is long or has a space. This is a script to both sh and Python.
std::string with_startable_python(std::string script, const Relocation& relocation, std::string_view original) {
  const std::string_view line = original.substr(0, original.find('\n'));
  if (!line.starts_with("#!/") || line.find("/bin/python") == std::string_view::npos) return script;
  const std::string_view program = line.substr(2, line.find(' ') - 2);
  const std::string moved = relocation.text(program);
  const std::size_t end = std::min(script.find('\n'), script.size());
  if (end < longest_interpreter_line && moved.find(' ') == std::string::npos) return script;
  return script.replace(
      0, end,
      fmt::format("#!/bin/sh\n'''exec' {}{} \"$0\" \"$@\"\n' '''", shell_word(moved), line.substr(2 + program.size())));
}

/// Builds fill these with absolute paths, and make them again.
bool is_cache_among_packages(const fs::path& folder) {
  const std::string name = folder.filename();
  return (name == ".cache" || name == ".vite") && folder.parent_path().filename() == "node_modules";
}

/// Stops well before the disk is full, which would break whatever else is writing.
void require_room_at(const fs::path& folder) {
  const fs::space_info space = fs::space(folder);
  if (space.available < std::min<std::uint64_t>(space.capacity / 20, 1 << 30)) {
    throw Error(ErrorKind::refused, fmt::format("the disk has only {} free", human_size(space.available)));
  }
}

}  // namespace

Copier::Copier(const Direction& direction, fs::path original, std::stop_token stop)
    : direction_(direction),
      relocation_(direction),
      original_(std::move(original)),
      copy_(relocation_.path(original_)),
      stop_(std::move(stop)) {}

Error Copier::failure(const fs::path& path) const { return system_error("copy " + (original_ / path).string()); }

void Copier::carry(const fs::path& path, NamesPaths names_paths) { carry_tree(path, names_paths, Present::stays); }

void Copier::mirror(const fs::path& path, NamesPaths names_paths) {
  carry_tree(path, names_paths, Present::is_mirrored);
}

void Copier::carry_tree(const fs::path& path, NamesPaths names_paths, Present present) {
  throw_if_stopped(stop_);
  const Fd from = try_open_canonical(normal_path(original_ / path.parent_path()));
  const auto status = try_status(from, path.filename());
  if (!status) throw failure(path);
  const Fd to = made_directory(copy_, path.parent_path());
  if (!to) throw Error(ErrorKind::refused, "its folder is a file or a link there");
  if (present == Present::stays || !keep_if_alike(from, to, path))
    carry_entry(from, to, path, status->type, names_paths);
  if (status->type != FileType::directory) return;

  for (std::vector<fs::path> level{path}; !level.empty();) {
    std::vector<std::vector<fs::path>> inner(level.size());
    in_parallel(level.size(), [&](const NextJob& next) {
      while (const auto job = next()) inner[*job] = carry_folder(level[*job], names_paths, present);
    });
    level.clear();
    for (std::vector<fs::path>& folders : inner) std::ranges::move(folders, std::back_inserter(level));
  }
}

std::vector<fs::path> Copier::carry_folder(const fs::path& path, NamesPaths names_paths, Present present) {
  throw_if_stopped(stop_);
  if (std::ranges::count(direction_.worktrees, original_ / path, &Worktree::mainline) > 0) return {};
  const Fd from = try_open_beneath(try_open_canonical(original_), path, OpenAs::directory);
  if (!from && means_gone(errno)) return {};
  if (!from) throw failure(path);
  if (!clones_) require_room_at(copy_);
  const Fd to = open_canonical(copy_ / path);
  std::set<std::string> alike;
  if (present == Present::is_mirrored) {
    const Fd listed = try_open_beneath(to, ".", OpenAs::directory);
    if (!listed) throw failure(path);
    for (const DirectoryEntry& entry : list_entries(listed)) {
      if (keep_if_alike(from, to, path / entry.name)) alike.insert(entry.name);
    }
  }
  std::vector<fs::path> folders;
  for (const auto& [name, type] : list_entries(from)) {
    fs::path entry = path / name;
    if (type == FileType::directory && is_cache_among_packages(entry)) continue;
    if (!alike.contains(name)) carry_entry(from, to, entry, type, names_paths);
    if (type == FileType::directory) folders.push_back(std::move(entry));
  }
  return folders;
}

bool Copier::keep_if_alike(const Fd& from, const Fd& to, const fs::path& path) const {
  const std::string name = path.filename();
  const auto copied = try_status(to, name);
  if (!copied) return false;
  const auto original = try_status(from, name);
  bool alike = original && original->type == copied->type;
  if (alike && copied->type == FileType::link) {
    const auto target = try_read_link(from, name);
    alike = target && try_read_link(to, name) == relocation_.link_target(original_ / path, *target).native();
  } else if (alike && copied->type != FileType::directory) {
    // An installer may give files any modification time, but not a change time.
    alike = original->size == copied->size && original->modified_ns == copied->modified_ns &&
            (original->mode & 0777) == copied->mode && original->changed_ns < copied->changed_ns;
  }
  if (!alike) delete_tree(copy_ / path);
  return alike;
}

void Copier::carry_entry(const Fd& from, const Fd& to, const fs::path& path, FileType type, NamesPaths names_paths) {
  const std::string name = path.filename();
  bool made = true;
  if (type == FileType::directory) {
    made = try_create_directory(to, name, 0755);
  } else if (type == FileType::link) {
    const auto target = try_read_link(from, name);
    made = target && try_create_link(to, name, relocation_.link_target(original_ / path, *target));
  } else if (type == FileType::file) {
    const Fd source = try_open_beneath(from, name, OpenAs::input);
    if (source) return carry_file(source, to, path, names_paths);
    made = false;
  }
  if (!made && errno != EEXIST && !means_gone(errno)) throw failure(path);
}

void Copier::carry_file(const Fd& source, const Fd& to, const fs::path& path, NamesPaths names_paths) {
  const FileStatus status = status_of(source);
  if (status.type != FileType::file) return;
  const Fd file = try_create_file(to, path.filename());
  if (!file && errno == EEXIST) return;
  if (!file) throw failure(path);
  set_mode(file, status.mode & 0777);
  if (names_paths != nullptr && status.size <= largest_relocated_file && names_paths(path)) {
    const std::string text = read_all(source.get());
    if (std::string moved = looks_binary(text) ? text : relocation_.text(text); moved != text) {
      return write_all(file.get(), with_startable_python(std::move(moved), relocation_, text));
    }
  }
  if (!clones_ || !try_clone_content(source, file)) {
    clones_ = false;
    if (!try_copy_content(source, file)) throw failure(path);
  }
  // Python trusts a compiled module only while its source has the time that it had.
  set_modified(file, status.modified_ns);
}

}  // namespace banyan
