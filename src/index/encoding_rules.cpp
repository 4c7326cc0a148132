#include "index/encoding_rules.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/text.h"
#include "git/patch.h"
#include "index/ignore_settings.h"
#include "index/wildcard.h"
#include "scope/location.h"

namespace banyan {
namespace {

constexpr std::string_view encoding_attribute = "working-tree-encoding";
constexpr std::string_view attribute_blanks = " \t\r";
constexpr std::string_view macro_prefix = "[attr]";
constexpr std::size_t largest_attributes_file = 4'000'000;

/// Of a line that begins with its pattern, which may be in C's quotes.
std::size_t pattern_end(std::string_view line) {
  for (std::size_t at = 1; line.starts_with('"') && at < line.size(); ++at) {
    if (line[at] == '"') return at + 1;
    if (line[at] == '\\') ++at;
  }
  return std::min(line.find_first_of(attribute_blanks), line.size());
}

}  // namespace

struct EncodingRules::Layer {
  struct Line {
    Wildcard pattern;
    bool anchored;  // else it is for the name, at any depth
    EncodingName encoding;
  };

  std::size_t prefix_size;
  std::vector<Line> lines;
  std::shared_ptr<const Layer> outer;
};

EncodingRules EncodingRules::at_top(const fs::path& top, const std::optional<Repository>& repository,
                                    const Caller& caller) {
  const auto settings = IgnoreSettings::read(caller, repository);
  EncodingRules rules;
  rules.ignore_case_ = settings.ignore_case;
  rules.top_size_ = top.native().size();
  if (!caller.env.contains("GIT_ATTR_NOSYSTEM")) rules.add(rules.innermost_, top, read_git_file("/etc/gitattributes"));
  rules.add(rules.innermost_, top, read_git_file(top / settings.attributes_file));
  if (repository) rules.add(rules.overriding_, top, read_git_file(repository->common_dir / "info/attributes"));
  return rules;
}

EncodingRules EncodingRules::above(const fs::path& start, const fs::path& plain_top, const Caller& caller) {
  const auto repository = enclosing_repository(start);
  fs::path path = repository ? repository->work_tree : plain_top;
  EncodingRules rules = at_top(path, repository, caller);
  if (path == start) return rules;
  for (const auto& part : start.lexically_relative(path)) {
    rules = rules.with_file_in(try_open_canonical(path), path);
    path /= part;
  }
  return rules;
}

EncodingRules EncodingRules::with_file_in(const Fd& directory, const fs::path& path) const {
  const Fd file = try_open_beneath(directory, ".gitattributes", OpenAs::input);
  const FileStatus status = file ? status_of(file) : FileStatus();
  if (status.type != FileType::file || status.size > largest_attributes_file) return *this;
  std::string content(status.size, '\0');
  content.resize(read_at(file, 0, content));
  EncodingRules extended = *this;
  extended.add(extended.innermost_, path, content);
  return extended;
}

void EncodingRules::add(std::shared_ptr<const Layer>& stack, const fs::path& directory, std::string_view content) {
  if (macros_.empty() && content.find(encoding_attribute) == std::string_view::npos) return;
  std::vector<std::string_view> lines = split(without_bom(content), '\n');
  for (std::string_view& line : lines) line = trim(line);
  // A macro holds in the lines before its definition too.
  std::ranges::stable_partition(lines, [](std::string_view line) { return line.starts_with(macro_prefix); });

  Layer layer{(directory / "").native().size(), {}, stack};
  for (const std::string_view line : lines) {
    const auto encoding = set_by(line.substr(pattern_end(line)));
    if (!encoding || line.starts_with('#') || line.starts_with('!')) continue;
    std::string pattern = unquoted_name(line.substr(0, pattern_end(line)));
    if (pattern.starts_with(macro_prefix)) {
      if (directory.native().size() == top_size_) macros_[pattern.substr(macro_prefix.size())] = *encoding;
    } else if (!pattern.ends_with('/')) {
      const bool anchored = pattern.find('/') != std::string::npos;
      if (pattern.starts_with('/')) pattern.erase(0, 1);
      layer.lines.push_back({Wildcard(pattern, {.ignore_case = ignore_case_}), anchored, *encoding});
    }
  }
  const std::hash<std::string_view> hash;
  fingerprint_ = ((fingerprint_ * 31 + hash(directory.native())) * 31 + hash(content)) * 2 + (ignore_case_ ? 1 : 0);
  if (!layer.lines.empty()) stack = std::make_shared<const Layer>(std::move(layer));
}

/// Nothing if they leave the attribute alone, and null if they unset it.
std::optional<EncodingName> EncodingRules::set_by(std::string_view attributes) const {
  std::optional<EncodingName> encoding;
  while (!(attributes = trim(attributes)).empty()) {
    const std::string_view word = attributes.substr(0, attributes.find_first_of(attribute_blanks));
    attributes.remove_prefix(word.size());
    const auto equals = std::min(word.find('='), word.size());
    const bool unsets = word.starts_with('-') || word.starts_with('!');
    if (const auto macro = macros_.find(word); macro != macros_.end()) encoding = macro->second;
    if (word.substr(0, equals).substr(unsets ? 1 : 0) != encoding_attribute) continue;
    const bool has_value = !unsets && equals + 1 < word.size();
    encoding = has_value ? std::make_shared<const std::string>(word.substr(equals + 1)) : nullptr;
  }
  return encoding;
}

EncodingName EncodingRules::of(std::string_view path) const {
  for (const Layer* layer : {overriding_.get(), innermost_.get()}) {
    for (; layer != nullptr; layer = layer->outer.get()) {
      for (const Layer::Line& line : layer->lines | std::views::reverse) {
        if (line.pattern.matches(path.substr(line.anchored ? layer->prefix_size : path.rfind('/') + 1))) {
          return line.encoding;
        }
      }
    }
  }
  return nullptr;
}

std::string DeclaredEncodings::of(const fs::path& file) {
  const fs::path directory = file.parent_path();
  const auto [entry, is_new] = by_directory_.try_emplace(directory);
  if (is_new) {
    const Root* root = boundary_.scope().owner(directory);
    entry->second = EncodingRules::above(directory, root != nullptr ? root->path : directory, boundary_.caller())
                        .with_file_in(try_open_canonical(directory), directory);
  }
  const EncodingName encoding = entry->second.of(file.native());
  return encoding ? *encoding : "";
}

}  // namespace banyan
