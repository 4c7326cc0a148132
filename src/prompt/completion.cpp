#include "prompt/completion.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "index/fuzzy.h"
#include "index/walk.h"
#include "prompt/mention.h"

namespace banyan {
namespace {

constexpr std::size_t most_candidates = 20;

struct RootFile {
  std::string root;
  std::string path;
};

/// Those of one root or, without a name, of all, the active project's first.
std::vector<RootFile> files_of_roots(const PromptSources& sources, const std::string& only) {
  Omissions unreadable;  // could not be attached either
  std::vector<RootFile> files;
  for (const FileGroup& group : walk_files(sources.boundary, {}, unreadable, sources.stop)) {
    const std::string root = group.label_prefix.substr(0, group.label_prefix.find(':'));
    if (!only.empty() && root != only) continue;
    for (std::size_t i = 0; i < group.files.size(); ++i)
      files.push_back({root, group.label(i).substr(root.size() + 1)});
  }
  return files;
}

std::vector<std::string> fuzzy_candidates(const std::vector<RootFile>& files, const std::string& query) {
  FuzzyMatcher matcher(query);
  std::vector<std::tuple<int, std::size_t, const RootFile*>> ranked;
  for (const RootFile& file : files) {
    const std::string_view path = file.path;
    const std::size_t name = path.rfind('/') + 1;
    matcher.enter(file.root, path.substr(0, name));
    if (const auto score = matcher.score(path.substr(name))) ranked.emplace_back(-*score, path.size(), &file);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> candidates;
  candidates.reserve(ranked.size());
  for (const auto& [rank, size, file] : ranked) candidates.push_back(path_mention(file->root, file->path));
  return candidates;
}

/// The folders and files that go on from what was typed, up to the next slash.
std::vector<std::string> prefix_candidates(const std::vector<RootFile>& files, const std::string& typed) {
  std::vector<std::string> candidates;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const RootFile& file : files) {
    if (!file.path.starts_with(typed)) continue;
    const std::size_t slash = file.path.find('/', typed.size());
    const std::string_view entry =
        std::string_view(file.path).substr(0, slash == std::string::npos ? slash : slash + 1);
    if (seen.emplace(file.root, entry).second) candidates.push_back(path_mention(file.root, entry));
  }
  return candidates;
}

std::vector<std::string> candidates_for(const PromptSources& sources, std::string typed) {
  std::string root;
  if (const std::size_t colon = typed.find_first_of(":/"); colon != std::string::npos && typed[colon] == ':') {
    root = typed.substr(0, colon);
    typed.erase(0, colon + 1);
    if (sources.scope().find(root) == nullptr) return {};
  }
  std::vector<std::string> candidates;
  for (const Root* each : sources.scope().search_order()) {
    if (root.empty() && each->name.starts_with(typed)) candidates.push_back(path_mention(each->name, ""));
  }
  if (changes_keyword.starts_with(typed) && (root.empty() || !typed.empty()))
    candidates.push_back(changes_mention(root));
  if (!candidates.empty()) return candidates;

  const bool is_path = typed.starts_with('/') || !root.empty();
  if (typed.starts_with('/')) typed.erase(0, 1);
  const std::vector<RootFile> files = files_of_roots(sources, root);
  if (is_path) candidates = prefix_candidates(files, typed);
  return candidates.empty() ? fuzzy_candidates(files, typed) : candidates;
}

}  // namespace

std::optional<Completion> complete_mention(const PromptSources& sources, std::string_view text) {
  const auto unfinished = unfinished_mention(text);
  if (!unfinished) return std::nullopt;
  Completion completion{unfinished->start};
  for (std::string& candidate : candidates_for(sources, unfinished->text)) {
    // A name that is not UTF-8, or that would steer the terminal, cannot be typed.
    if (completion.candidates.size() < most_candidates && printable(valid_utf8(candidate)) == candidate) {
      completion.candidates.push_back(std::move(candidate));
    } else {
      ++completion.left_out;
    }
  }
  return completion;
}

}  // namespace banyan
