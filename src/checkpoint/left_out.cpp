#include "checkpoint/left_out.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t deepest_left_out = 16;
constexpr std::size_t most_named_as_left_out = 5;

/// Some paths that were left out for one reason.
struct LeftOut {
  std::vector<std::string> first;
  std::size_t count = 0;
};

void gather_left_out(const SurveyedDirectory& directory, const std::string& prefix, const CaptureLimits& limits,
                     std::array<LeftOut, 3>& by_reason) {
  if (directory.left_out == 0) return;
  for (const SurveyedEntry& entry : directory.entries) {
    if (entry.directory) gather_left_out(*entry.directory, prefix + entry.node->name + '/', limits, by_reason);
    if (!entry.is_left_out()) continue;
    const bool by_own_cap = entry.node->is_file() && entry.size > limits.one_file && limits.one_file < limits.one_root;
    const std::size_t cap = by_own_cap ? 0 : 1;
    LeftOut& paths = by_reason.at(entry.kind == EntryKind::too_large ? cap : 2);
    if (++paths.count <= most_named_as_left_out) paths.first.push_back(printable(prefix + entry.node->name));
  }
}

}  // namespace

std::vector<fs::path> left_out_paths(const SurveyedDirectory& top, const fs::path& path, std::size_t depth) {
  std::vector<fs::path> paths;
  if (top.left_out == 0) return paths;
  for (const SurveyedEntry& entry : top.entries) {
    if (!entry.is_left_out() && !entry.directory) continue;
    const fs::path inner = path / entry.node->name;
    // Each folder on the way to one costs a mount too.
    const bool as_one = entry.is_left_out() || (depth == deepest_left_out && entry.directory->left_out > 0);
    std::vector<fs::path> inside = as_one ? std::vector{inner} : left_out_paths(*entry.directory, inner, depth + 1);
    if (inside.size() > most_left_out_singly) inside = {inner};
    paths.insert(paths.end(), inside.begin(), inside.end());
  }
  return paths;
}

std::vector<std::string> left_out_notices(const SurveyedDirectory& top, const std::string& prefix,
                                          const CaptureLimits& limits) {
  std::array<LeftOut, 3> by_reason;
  gather_left_out(top, prefix, limits, by_reason);
  const std::array<std::string, 3> reasons{"over the cap of " + human_size(limits.one_file) + " for one file",
                                           "over the root's budget of " + human_size(limits.one_root), "unreadable"};
  std::vector<std::string> notices;
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    const auto& [first, count] = by_reason.at(i);
    if (count == 0) continue;
    notices.push_back(
        fmt::format("Not covered by checkpoints, being {}: {}.", reasons.at(i), join_some(first, first.size(), count)));
  }
  return notices;
}

}  // namespace banyan
