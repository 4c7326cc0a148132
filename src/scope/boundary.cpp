#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>

#include "base/text.h"
#include "git/repository.h"
#include "scope/location.h"
#include "scope/mainlines.h"

namespace banyan {
namespace {

constexpr int most_links_followed = 40;
constexpr std::size_t longest_typed_path = 4095;

bool is_kernel_directory(const fs::path& path) { return path == "/proc" || path == "/sys" || path == "/dev"; }

Error reserved_error(std::string_view typed) {
  return {ErrorKind::refused, fmt::format("{} is out of reach: it belongs to Banyan itself or to the kernel", typed),
          "No scope or boundary includes Banyan's own directories, /proc, /sys or /dev."};
}

Error hidden_error(std::string_view typed) {
  return {ErrorKind::refused, fmt::format("{} is hidden from agents", typed),
          "The user has hidden it with `banyan grant hide`. Do without it, or ask the user."};
}

const char* way_to_write(RootKind kind) {
  if (kind == RootKind::repository) return "add the folder with `banyan project add`";
  if (kind == RootKind::project) return "remove the project, add it again without --read-only";
  return "mount it again with `banyan context add --writable`";
}

bool can_read(const Boundary& boundary, const std::string& label) try {
  return boundary.locate(label, Intent::read).status().has_value();
} catch (const Error&) {
  return false;
}

/// A guess could pass one root's file off as another's.
void refuse_if_another_root_has(const Boundary& boundary, std::string_view name, std::string_view path) {
  const Scope& scope = boundary.scope();
  std::vector<std::string> candidates;
  bool in_another = false;
  for (const Root& root : scope.roots) {
    std::string label = fmt::format("{}:{}", root.name, path);
    if (!can_read(boundary, label)) continue;
    candidates.push_back(std::move(label));
    in_another |= &root != &scope.primary();
  }
  if (!in_another) return;
  throw Error(ErrorKind::refused, fmt::format("no root is named {}", name),
              fmt::format("Did you mean {}?", join(candidates, " or ")));
}

}  // namespace

bool is_git_name(std::string_view name) {
  return std::ranges::equal(name, std::string_view(".git"), {}, [](unsigned char byte) { return std::tolower(byte); });
}

Boundary::Boundary(Scope scope, const Directories& directories, Caller caller,
                   std::shared_ptr<const HiddenFiles> hidden)
    : scope_(std::move(scope)),
      caller_(std::move(caller)),
      reserved_{"/proc", "/sys", "/dev"},
      hidden_(std::move(hidden)) {
  // The settings are named apart, since they are often a link into a repository of dotfiles.
  for (const fs::path& own :
       {directories.config, directories.data, directories.cache, directories.runtime, directories.settings_file()}) {
    reserved_.push_back(own);
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(own, error);
    if (!error && canonical != own) reserved_.push_back(canonical);
  }
}

bool Boundary::is_reserved(const fs::path& path) const {
  return std::ranges::any_of(reserved_, [&](const fs::path& reserved) {
    if (!is_within(path, reserved)) return false;
    // A root may itself lie in one, as a directory in /dev/shm does.
    const Root* root = scope_.owner(path);
    if (root != nullptr && root->path != reserved && is_within(root->path, reserved)) return false;
    return !(is_kernel_directory(reserved) && is_within(scope_.boundary, "/dev/shm") &&
             is_within(path, scope_.boundary));
  });
}

bool Boundary::hides(const fs::path& path) const {
  if (!hidden_) return false;
  return std::ranges::any_of(hidden_->paths, [&](const fs::path& hidden) { return is_within(path, hidden); }) ||
         hidden_->matches(path, entry_type(path) == fs::file_type::directory);
}

fs::path Boundary::expand(std::string_view typed, Location& location) const {
  if (typed.find('\0') != std::string_view::npos) throw Error(ErrorKind::usage, "a path cannot hold a NUL character");
  if (typed.size() > longest_typed_path) {
    throw Error(ErrorKind::usage, fmt::format("the path is over the limit of {} bytes", longest_typed_path));
  }
  if (typed == "~" || typed.starts_with("~/")) return caller_.home().string().append(typed.substr(1));

  const auto colon = typed.find_first_of(":/");
  if (colon == std::string_view::npos || colon == 0 || typed[colon] == '/') {
    if (const Root* meant = scope_.find(typed.substr(0, colon))) {
      location.hint_if_missing_ = fmt::format("For a path in the root {0}, write {0}:PATH.", meant->name);
    }
    return scope_.active().path / typed;
  }

  std::string_view name = typed.substr(0, colon);
  if (name.starts_with('@') && scope_.find(name) == nullptr) name.remove_prefix(1);
  const Root* root = scope_.find(name);
  if (root == nullptr) {
    const std::string choices =
        fmt::format("The roots are: {}. For a file with a colon in its name, write ./{}", scope_.names(), typed);
    if (location.intent_ != Intent::read) {
      throw Error(ErrorKind::refused, fmt::format("no root is named {}", name), choices);
    }
    refuse_if_another_root_has(*this, name, typed.substr(colon + 1));
    root = &scope_.primary();
    const std::string fallback =
        fmt::format("No root is named {}, so the primary project {} was used.", name, root->name);
    location.notice_ = fmt::format("{} The roots are: {}.", fallback, scope_.names());
    location.hint_if_missing_ = fallback + " " + choices;
  }
  return root->path / fs::path(typed.substr(colon + 1)).relative_path();
}

/// Follows links by hand, since the kernel's RESOLVE_BENEATH would refuse one that leads to another root.
/// Nothing is opened, and what cannot be examined is taken as it is, so an answer reveals nothing of the outside.
Boundary::Resolved Boundary::resolve(const fs::path& path, bool follow_last, std::string_view typed) const {
  Resolved resolved{"/"};
  std::deque<fs::path> pending;
  const auto prepend = [&](const fs::path& more) {
    if (more.is_absolute()) resolved.path = "/";
    auto at = pending.begin();
    for (const auto& part : more.relative_path()) {
      if (!part.empty() && part != ".") at = pending.insert(at, part) + 1;
    }
  };
  prepend(path);
  for (int links = 0; !pending.empty();) {
    const fs::path part = std::move(pending.front());
    pending.pop_front();
    if (part == "..") {
      resolved.path = resolved.path.parent_path();
      continue;
    }
    resolved.through_git |= is_git_name(part.native());
    const fs::path next = resolved.path / part;
    std::error_code not_a_link;
    const fs::path target = pending.empty() && !follow_last ? fs::path() : fs::read_symlink(next, not_a_link);
    if (target.empty()) {
      resolved.path = next;
      continue;
    }
    // In a direction, links among Banyan's own files stand in for the roots that are not copied.
    const bool stands_in =
        !is_within(next, "/proc") && (scope_.owner(target) != nullptr || path_in_direction(scope_, target));
    if (is_reserved(next) && !stands_in) throw reserved_error(typed);
    if (hides(next)) throw hidden_error(typed);
    if (++links > most_links_followed) {
      throw Error(ErrorKind::refused, fmt::format("{} leads through a loop of links", typed), "Repair the links.");
    }
    resolved.through_link |= scope_.owner(next) != nullptr;
    prepend(target);
  }
  return resolved;
}

Location Boundary::locate(std::string_view typed, Intent intent) const {
  Location location;
  location.intent_ = intent;
  location.hint_if_missing_ = "Check the spelling and the root, or search for the file by its name.";
  if (intent == Intent::write && typed.ends_with('/')) {
    throw Error(ErrorKind::refused, fmt::format("{} names a directory", typed),
                "Name a file in it. Missing directories are created.");
  }
  const Resolved resolved = resolve(expand(typed, location), intent != Intent::rename, typed);

  if (const auto copy = path_in_direction(scope_, resolved.path)) {
    throw Error(ErrorKind::refused,
                fmt::format("{} is in the mainline; in this direction it is {}", typed, scope_.label(*copy)),
                fmt::format("Use {} instead.", copy->string()));
  }
  const Root* root = scope_.owner(resolved.path);
  if (root == nullptr && !is_within(resolved.path, scope_.boundary)) {
    const std::string widened =
        scope_.boundary.empty() ? "" : fmt::format(" The boundary is {}.", scope_.boundary.string());
    throw Error(
        ErrorKind::refused,
        fmt::format("{} {} outside the scope", typed, resolved.through_link ? "follows a link that leads" : "is"),
        fmt::format("The roots are: {}.{} To reach another directory, start a session with --add-dir DIR.",
                    scope_.names(), widened));
  }
  if (is_reserved(resolved.path)) throw reserved_error(typed);
  if (hides(resolved.path)) throw hidden_error(typed);

  location.base_ = root != nullptr ? root->path : scope_.boundary;
  location.path_ = resolved.path;
  location.label_ = scope_.label(resolved.path);
  if (intent != Intent::read) require_writable(location, resolved);
  if (intent == Intent::rename) require_movable(location);
  return location;
}

void Boundary::require_writable(const Location& location, const Resolved& resolved) const {
  const Root* root = scope_.owner(location.path());
  if (root != nullptr && !root->writable) {
    throw Error(ErrorKind::refused, location.label() + " is read-only in this session",
                fmt::format("{} is a read-only root. To edit it, {} and run `banyan session fork`. An Apply session or "
                            "a member is held to what it was given, in a fork too.",
                            root->name, way_to_write(root->kind)));
  }
  // A repository's data may have another name, where `.git` is a link or a file that points to it.
  // A worktree may in turn lie inside its bare repository.
  const auto in_data = [&](const fs::path& data) {
    return is_within(location.path(), data) && (location.base_ == data || !is_within(location.base_, data));
  };
  const auto in_data_of = [&](const Root& each) {
    const auto repository = enclosing_repository(each.path);
    return repository && (in_data(repository->git_dir) || in_data(repository->common_dir));
  };
  if (resolved.through_git || std::ranges::any_of(scope_.roots, in_data_of)) {
    throw Error(ErrorKind::refused, location.label() + " is part of a repository's .git, which tools never change",
                "Run git with run_command instead.");
  }
  if (location.path() == location.base_) {
    throw Error(ErrorKind::refused,
                fmt::format("{} is {} itself", location.label(), root != nullptr ? "a root" : "the boundary"),
                "Name a path inside it.");
  }
}

void Boundary::require_movable(const Location& location) const {
  const auto refuse_if_held = [&](const fs::path& inner, const std::string& what) {
    if (!is_within(inner, location.path())) return;
    throw Error(ErrorKind::refused, fmt::format("{} holds {}", location.label(), what),
                "Move or remove the other things in it one by one.");
  };
  for (const Root& root : scope_.roots) {
    const std::string what = fmt::format("the {} root {}", access_of(root), root.name);
    refuse_if_held(root.path, what);
    refuse_if_held(root.spelling, what);
    if (const auto repository = enclosing_repository(root.path)) {
      refuse_if_held(repository->common_dir, "the .git of " + root.name);
    }
  }
  for (const fs::path& reserved : reserved_) refuse_if_held(reserved, "one of Banyan's own directories");
  if (!hidden_) return;
  for (const fs::path& hidden : hidden_->paths) refuse_if_held(hidden, "files that are hidden from agents");
}

}  // namespace banyan
