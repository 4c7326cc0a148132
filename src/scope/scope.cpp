#include "scope/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/mapped.h"
#include "base/spelling.h"
#include "scope/mainlines.h"

namespace banyan {
namespace {

constexpr std::array<std::string_view, 5> root_kind_names{"project", "dependency", "tooling", "added", "repository"};

}  // namespace

std::string_view name_of(RootKind kind) { return root_kind_names.at(static_cast<std::size_t>(kind)); }

RootKind root_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(root_kind_names, name);
  if (found == root_kind_names.end()) throw Error(ErrorKind::failed, fmt::format("unknown kind of root: {}", name));
  return static_cast<RootKind>(found - root_kind_names.begin());
}

std::string_view access_of(const Root& root) { return root.writable ? "read-write" : "read-only"; }

const Root* Scope::find(std::string_view name) const {
  const auto found = std::ranges::find(roots, name, &Root::name);
  return found != roots.end() ? &*found : nullptr;
}

const Root& Scope::root(std::string_view name) const {
  if (const Root* found = find(name)) return *found;
  throw Error(ErrorKind::not_found, fmt::format("no root is named {}", name),
              fmt::format("{}The roots are: {}.", did_you_mean(name, mapped(roots, &Root::name)), names()));
}

const Root* Scope::owner(const fs::path& path) const { return innermost_around(roots, path); }

std::vector<const Root*> Scope::search_order() const {
  std::vector<const Root*> order{&active()};
  for (const Root& other : roots) {
    if (&other != &active() && !is_hidden_mainline(other)) order.push_back(&other);
  }
  return order;
}

std::vector<const Root*> Scope::file_owners() const {
  std::vector<const Root*> owners = search_order();
  std::erase_if(owners, [&](const Root* each) { return owner(each->path) != each; });
  return owners;
}

std::vector<fs::path> Scope::writable_paths() const {
  std::vector<fs::path> paths;
  for (const Root& each : roots) {
    if (each.writable) paths.push_back(each.path);
  }
  return paths;
}

bool Scope::writes_in_or_around(const fs::path& path) const {
  return std::ranges::any_of(roots, [&](const Root& each) { return each.writable && paths_overlap(each.path, path); });
}

bool Scope::shares_files_with(const Scope& other) const {
  return std::ranges::any_of(roots,
                             [&](const Root& each) { return each.writable && other.writes_in_or_around(each.path); });
}

std::string Scope::names() const {
  std::string list;
  for (const Root& each : roots) list += (list.empty() ? "" : ", ") + each.name;
  return list;
}

std::string Scope::label(const fs::path& path) const {
  const Root* holder = owner(path);
  if (holder == nullptr) return path;
  return fmt::format("{}:{}", holder->name, path.lexically_relative(holder->path).string());
}

}  // namespace banyan
