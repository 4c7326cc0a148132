#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "os/directories.h"

namespace banyan {

/// The checked values of a TOML file, by dotted key. The keys that exist are listed in keys.cpp.
class Settings {
 public:
  using Value = std::variant<bool, std::int64_t, std::string, std::vector<std::string>>;

  /// The user's config.toml, with its table `[workspaces.NAME]` laid over it: lists add up, other values replace.
  static Settings of_user(const Directories& directories, const std::string& workspace_name);

  /// A project's .banyan.toml, which has keys of its own, none of which widens a scope or a sandbox.
  static Settings of_project(std::string_view text, const std::string& file_name);

  std::optional<bool> flag(const std::string& key) const;
  std::optional<std::int64_t> number(const std::string& key) const;
  /// Throws unless it is from 1 to `largest`.
  std::int64_t positive(const std::string& key, std::int64_t otherwise, std::int64_t largest) const;
  std::optional<std::string> text(const std::string& key) const;
  std::vector<std::string> list(const std::string& key) const;

  /// The saved workspace whose table was laid over them; empty if there is none.
  const std::string& workspace() const { return workspace_; }

 private:
  template <class T>
  std::optional<T> get(const std::string& key) const;

  std::map<std::string, Value> values_;
  std::string workspace_;
};

/// The names in the `[workspaces.NAME]` tables of the user's config.toml; none if it is not TOML.
std::vector<std::string> workspaces_in_settings(const Directories& directories);

}  // namespace banyan
