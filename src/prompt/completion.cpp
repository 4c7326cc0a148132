#include "prompt/completion.h"

#include <algorithm>

#include "base/text.h"
#include "prompt/mention.h"

namespace banyan {
namespace {

constexpr std::size_t most_candidates = 20;

struct MentionCandidates {
  std::vector<std::string> mentions;
  std::size_t more = 0;
};

MentionCandidates fuzzy_candidates(const PromptSources& sources, const CompletionFiles& files, const std::string& root,
                                   const std::string& typed) {
  const RankedFiles found = rank_files(
      sources.boundary, files.tables,
      {.query = root.empty() ? typed : root + ':' + typed, .limit = 2 * most_candidates, .changed = files.changed()});
  MentionCandidates candidates{.more = found.total - found.page.size()};
  for (const RankedFile& file : found.page) {
    const std::size_t colon = file.label.find(':');
    candidates.mentions.push_back(path_mention(file.label.substr(0, colon), file.label.substr(colon + 1)));
  }
  return candidates;
}

/// The folders and files that go on from what was typed, up to the next slash. Without a name, in all roots.
std::vector<std::string> prefix_candidates(const PromptSources& sources, FileTables& tables, const std::string& only,
                                           const std::string& typed) {
  const std::string folder = typed.substr(0, typed.rfind('/') + 1);
  std::vector<std::string> candidates;
  for (const Root* root : sources.scope().search_order()) {
    if (!only.empty() && root->name != only) continue;
    NodePtr node = tables.searched(sources.boundary, *root).top;
    if (!folder.empty()) node = node->find(folder.substr(0, folder.size() - 1));
    if (!node || !node->listing) continue;
    const auto excluded = excluded_paths(sources.boundary, *root);
    for (const NodePtr& entry : node->listing->entries) {
      const std::string path = folder + entry->name + (entry->is_directory() ? "/" : "");
      if (entry->ignored || !path.starts_with(typed) || lies_beneath(path, excluded)) continue;
      candidates.push_back(path_mention(root->name, path));
    }
  }
  return candidates;
}

MentionCandidates candidates_for(const PromptSources& sources, const CompletionFiles& files, std::string typed) {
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
  if (!candidates.empty()) return {candidates};

  const bool is_path = typed.starts_with('/') || !root.empty();
  if (typed.starts_with('/')) typed.erase(0, 1);
  if (is_path) candidates = prefix_candidates(sources, files.tables, root, typed);
  return candidates.empty() ? fuzzy_candidates(sources, files, root, typed) : MentionCandidates{candidates};
}

}  // namespace

std::optional<Completion> complete_mention(const PromptSources& sources, const CompletionFiles& files,
                                           std::string_view text) {
  const auto unfinished = unfinished_mention(text);
  if (!unfinished) return std::nullopt;
  MentionCandidates found = candidates_for(sources, files, unfinished->text);
  Completion completion{.start = unfinished->start, .left_out = found.more};
  for (std::string& candidate : found.mentions) {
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
