#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "os/caller.h"

namespace banyan {

/// What a tool does with a path that its settings name.
enum class PathUse { reads, caches };

/// Decides on the settings of one file, whatever its format.
class SettingFilter {
 public:
  /// Provides for a path, and returns what the copy must call it.
  using Provide = std::function<std::string(const std::string& path, PathUse use)>;

  /// `env` is the sandbox's. A setting that only refers to one of its variables, as `${NPM_TOKEN}`, is kept.
  SettingFilter(const Environment& env, Provide provide) : env_(env), provide_(std::move(provide)) {}

  /// The value for the copy; nothing if the setting must stay out.
  std::optional<std::string> pass(std::string_view key, const std::string& value);

  /// Whether the copy means something else than the original.
  bool changed() const { return changed_; }
  /// The variables whose presence kept a setting in.
  const std::set<std::string>& variables() const { return variables_; }

 private:
  std::optional<std::string> decide(std::string_view key, const std::string& value);
  bool is_secret_only_by_reference(std::string_view key, const std::string& value);

  const Environment& env_;
  Provide provide_;
  bool changed_ = false;
  std::set<std::string> variables_;
};

}  // namespace banyan
