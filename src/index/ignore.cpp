#include "index/ignore.h"

#include <algorithm>

#include "base/text.h"

namespace banyan {
namespace {

std::string_view without_unescaped_final_spaces(std::string_view line) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ') continue;
    if (line[i] == '\\') ++i;
    end = i + 1;
  }
  return line.substr(0, end);
}

}  // namespace

IgnoreRules IgnoreRules::with(std::string_view directory, std::string_view content) const {
  Layer layer{directory.size() + (directory.ends_with('/') ? 0 : 1), {}, innermost_};
  for (std::string_view line : split(without_bom(content), '\n')) {
    if (line.starts_with('#')) continue;
    if (line.ends_with('\r')) line.remove_suffix(1);
    line = without_unescaped_final_spaces(line.substr(0, line.find('\0')));
    const bool negated = line.starts_with('!');
    if (negated) line.remove_prefix(1);
    const bool directories_only = line.ends_with('/');
    if (directories_only) line.remove_suffix(1);
    const bool anchored = line.find('/') != std::string_view::npos;
    if (line.starts_with('/')) line.remove_prefix(1);
    if (line.empty()) continue;
    layer.rules.push_back({Wildcard(line, {.ignore_case = ignore_case_}), negated, directories_only, anchored});
  }
  std::ranges::reverse(layer.rules);
  IgnoreRules extended = *this;
  if (layer.rules.empty()) return extended;
  extended.innermost_ = std::make_shared<const Layer>(std::move(layer));
  const std::hash<std::string_view> hash;
  extended.fingerprint_ = (fingerprint_ * 31 + hash(directory)) * 31 + hash(content);
  return extended;
}

bool IgnoreRules::ignores(std::string_view path, bool is_directory) const {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  for (const Layer* layer = innermost_.get(); layer != nullptr; layer = layer->outer.get()) {
    const std::string_view relative = path.substr(layer->prefix_size);
    for (const Rule& rule : layer->rules) {
      if (rule.directories_only && !is_directory) continue;
      if (rule.pattern.matches(rule.anchored ? relative : name)) return !rule.negated;
    }
  }
  return false;
}

}  // namespace banyan
