#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/wildcard.h"

namespace banyan {

/// The ignore rules in force in one directory: its own file's on top of those from above. Reads no files.
/// Cheap to copy and never changed, so a walk or an index can hold one for each directory.
class IgnoreRules {
 public:
  IgnoreRules() = default;
  explicit IgnoreRules(bool ignore_case) : ignore_case_(ignore_case) {}

  /// No rules, with the same regard for case.
  IgnoreRules emptied() const { return IgnoreRules(ignore_case_); }

  /// These rules, overridden by those of an ignore file that applies beneath the absolute path `directory`.
  IgnoreRules with(std::string_view directory, std::string_view content) const;

  /// For an absolute path beneath all those directories. What lies in an ignored directory is ignored whatever this
  /// says of it, so ask on the way down.
  bool ignores(std::string_view path, bool is_directory) const;

  /// Equal for rules that come from the same text in the same places.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  struct Rule {
    Wildcard pattern;
    bool negated;
    bool directories_only;
    bool anchored;  // else it is for the name, at any depth
  };

  struct Layer {
    std::size_t prefix_size;
    std::vector<Rule> rules;  // the last of the file first
    std::shared_ptr<const Layer> outer;
  };

  bool ignore_case_ = false;
  std::uint64_t fingerprint_ = ignore_case_ ? 1 : 0;
  std::shared_ptr<const Layer> innermost_;
};

}  // namespace banyan
