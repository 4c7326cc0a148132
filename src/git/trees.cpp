#include "git/trees.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "git/binary_reader.h"
#include "git/hooks.h"
#include "git/objects/id_hasher.h"
#include "git/repository.h"
#include "os/handles.h"

namespace banyan {
namespace {

GitEntry listed_entry(std::string_view mode, std::string_view id) {
  return mode == "000000" ? GitEntry{} : GitEntry{std::string(mode), std::string(id)};
}

/// Also deletes those that an earlier daemon was killed over.
fs::path new_scratch_index(const fs::path& git_dir) {
  constexpr std::string_view prefix = "banyan-scratch-";
  static const std::string own = fmt::format("{}{}-", prefix, new_id('d'));
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(git_dir, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(prefix) && !name.starts_with(own)) fs::remove_all(entry.path(), ignored);
  }
  return git_dir / (own + new_id('i'));
}

/// Asks once, if all of `objects` are ids.
std::string fact(const Git& git, std::string question, const std::vector<std::string>& objects,
                 const std::function<std::string()>& ask) {
  if (!std::ranges::all_of(objects, is_object_id)) return ask();
  question += join(objects, " ");
  if (auto known = git.recall(question)) return std::move(*known);
  std::string answer = ask();
  git.learn(question, answer);
  return answer;
}

/// The first id that a commit gives for "tree" or "parent"; empty if it has none.
std::string named_in_commit(std::string_view commit, std::string_view field) {
  for (const std::string_view line : split(commit.substr(0, commit.find("\nauthor ")), '\n')) {
    if (line.starts_with(field) && is_object_id(line.substr(line.find(' ') + 1)))
      return std::string(line.substr(field.size() + 1));
  }
  return {};
}

/// Empty if git must be asked.
std::string tree_at_hand(const Git& git, const std::string& id) {
  const auto object = object_at_hand(git, id);
  if (object && object->type == ObjectType::commit) return named_in_commit(object->bytes, "tree");
  return object && object->type == ObjectType::tree ? id : "";
}

/// False if it is none of the last few, or git must be asked.
bool is_recent_ancestor(const Git& git, const std::string& ancestor, std::string commit) {
  constexpr int most_steps = 16;
  for (int step = 0; step < most_steps && commit != ancestor; ++step) {
    const auto object = object_at_hand(git, commit);
    if (!object || object->type != ObjectType::commit) return false;
    commit = named_in_commit(object->bytes, "parent");
  }
  return commit == ancestor && !commit.empty();
}

}  // namespace

// To make it a sparse index, git would fetch what a partial clone lacks.
Git git_on_plain_index(const Git& git, const fs::path& file) {
  return without_hooks(git)
      .with({{"GIT_INDEX_FILE", file}})
      .with_setting("index.sparse=false")
      .with_setting("core.splitIndex=false");
}

std::string git_line(const Git& git, const std::vector<std::string>& arguments, const std::string& input) {
  return std::string(trim(git.run(arguments, {.input = input})));
}

std::string nul_separated(const std::vector<std::string>& paths) {
  std::string text;
  for (const std::string& path : paths) text.append(path).push_back('\0');
  return text;
}

std::string some_paths(const std::vector<std::string>& paths) {
  constexpr std::size_t shown = 20;
  return join_some(paths, shown);
}

std::vector<TreeChange> tree_changes(const Git& git, const std::string& from, const std::string& to) {
  if (from == to) return {};
  if (const std::string before = tree_at_hand(git, from), after = tree_at_hand(git, to);
      !before.empty() && !after.empty()) {
    if (auto changes = StoredTrees(git).changes(before, after)) return std::move(*changes);
  }
  const std::string raw = fact(git, "the changes between ", {from, to}, [&] {
    return git.run({"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--"});
  });
  const auto records = split(raw, '\0');
  std::vector<TreeChange> changes;
  for (std::size_t at = 0; at + 1 < records.size(); at += 2) {
    const auto fields = split(records[at].substr(1), ' ');
    changes.push_back({std::string(records[at + 1]), listed_entry(fields.at(0), fields.at(2)),
                       listed_entry(fields.at(1), fields.at(3))});
  }
  return changes;
}

std::vector<std::string> paths_of(const std::vector<TreeChange>& changes) {
  std::vector<std::string> paths;
  paths.reserve(changes.size());
  for (const TreeChange& change : changes) paths.push_back(change.path);
  return paths;
}

GitEntries entries_after(const std::vector<TreeChange>& changes) {
  GitEntries entries;
  for (const TreeChange& change : changes) entries[change.path] = change.after;
  return entries;
}

GitEntry tree_entry(const Git& git, const std::string& tree, const std::string& path) {
  const std::string line = git.run({"ls-tree", "-z", tree, "--", path});
  const auto fields = split(std::string_view(line).substr(0, line.find('\t')), ' ');
  return fields.size() == 3 ? listed_entry(fields[0], fields[2]) : GitEntry{};
}

std::string tree_of(const Git& git, const std::string& commit) {
  if (std::string tree = tree_at_hand(git, commit); !tree.empty()) return tree;
  return fact(git, "the tree of ", {commit},
              [&] { return git_line(git, {"rev-parse", "--verify", commit + "^{tree}"}); });
}

std::optional<std::string> content_of(const Git& git, const GitEntry& entry) {
  if (!entry.is_file()) return std::nullopt;
  auto object = object_at_hand(git, entry.id);
  return object ? std::move(object->bytes) : git.run({"cat-file", "blob", entry.id});
}

bool is_ancestor(const Git& git, const std::string& ancestor, const std::string& descendant) {
  if (is_recent_ancestor(git, ancestor, descendant)) return true;
  return fact(git, "the ancestry of ", {ancestor, descendant}, [&] {
           const ProcessResult result = git.try_run({"merge-base", "--is-ancestor", ancestor, descendant});
           if (result.status != 1) git.require_success(result, {});
           return std::to_string(result.status);
         }) == "0";
}

Environment banyan_identity() {
  return {{"GIT_AUTHOR_NAME", "Banyan"},
          {"GIT_AUTHOR_EMAIL", "banyan@localhost"},
          {"GIT_COMMITTER_NAME", "Banyan"},
          {"GIT_COMMITTER_EMAIL", "banyan@localhost"}};
}

std::string make_commit(const Git& git, const std::string& tree, const std::vector<std::string>& parents,
                        std::string_view message) {
  std::vector<std::string> arguments{"commit-tree", "--no-gpg-sign", tree};
  for (const std::string& parent : parents) arguments.insert(arguments.end(), {"-p", parent});
  return git_line(git, arguments, std::string(trim(message)) + '\n');
}

std::string temporary_commit(const Git& git, const std::string& tree, const std::vector<std::string>& parents) {
  std::string text = fmt::format("tree {}\n", tree);
  for (const std::string& parent : parents) text += fmt::format("parent {}\n", parent);
  // With a fixed date, asking again adds no object.
  text += fmt::format("author {0}\ncommitter {0}\n\nUncommitted work\n", "Banyan <banyan@localhost> 4000000000 +0000");
  return write_object(git, {ObjectType::commit, std::move(text)}, tree.size() / 2);
}

void set_index_entries(const Git& git, const GitEntries& entries) {
  std::vector<std::string> removed;
  std::string added;
  for (const auto& [path, entry] : entries) {
    if (entry.exists()) {
      added += fmt::format("{} {}\t{}{}", entry.mode, entry.id, path, '\0');
    } else {
      removed.push_back(path);
    }
  }
  if (!removed.empty()) git.run({"update-index", "--force-remove", "-z", "--stdin"}, {.input = nul_separated(removed)});
  if (!added.empty()) git.run({"update-index", "--replace", "-z", "--index-info"}, {.input = added});
}

GitEntry git_entry_of(const IndexEntry& entry, std::size_t id_size) {
  return {fmt::format("{:o}", entry.mode), hex_of({entry.id.data(), id_size})};
}

IndexEntries with_staged(IndexEntries index, const GitEntries& entries) {
  const auto is_file = [&](const std::string& path) { return entries.contains(path) && entries.at(path).exists(); };
  std::erase_if(index, [&](const IndexEntry& old) {
    if (std::ranges::any_of(folders_above(old.path), is_file)) return true;
    const std::string folder = old.path + '/';
    for (auto inner = entries.lower_bound(folder); inner != entries.end() && inner->first.starts_with(folder);
         ++inner) {
      if (inner->second.exists()) return true;
    }
    return entries.contains(old.path);
  });
  for (const auto& [path, entry] : entries) {
    if (!entry.exists()) continue;
    index.push_back({.path = path, .mode = static_cast<std::uint32_t>(std::stoul(entry.mode, nullptr, 8))});
    std::ranges::copy(raw_id(entry.id), index.back().id.begin());
  }
  std::ranges::stable_sort(index, {}, &IndexEntry::path);
  return index;
}

void check_out_changes(const Git& git, const std::vector<TreeChange>& changes) {
  if (changes.empty()) return;
  GitEntries before;
  for (const TreeChange& change : changes) before[change.path] = change.before;
  StoredTrees trees(git);
  const std::size_t id_size = changes.front().id_size();
  git.run({"read-tree", "--no-recurse-submodules", "-m", "-u", trees.of(before, id_size),
           trees.of(entries_after(changes), id_size)});
}

GitEntries entries_of_files(const Git& git, const fs::path& git_dir, const std::string& tree,
                            const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  // Git looks at what a path held for its mode and its line ends, and for attributes that are not checked out.
  StoredTrees trees(git);
  GitEntries earlier;
  for (const std::string& path : paths) {
    earlier[path] = trees.entry(tree, path);
    for (fs::path folder = path; !folder.empty();) {
      folder = folder.parent_path();
      const std::string attributes = folder / ".gitattributes";
      if (!earlier.contains(attributes)) earlier[attributes] = trees.entry(tree, attributes);
    }
  }
  std::erase_if(earlier, [](const auto& entry) { return !entry.second.exists(); });
  const ScratchIndex index(git, git_dir, earlier);
  index.git().run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, {.input = nul_separated(paths)});

  GitEntries entries;
  for (const std::string& path : paths) entries[path] = {};
  const std::size_t id_size = tree.size() / 2;
  for (const IndexEntry& entry : parse_index(read_index_file(index.file()), id_size, nullptr)) {
    const auto asked = entries.find(entry.path);
    if (asked != entries.end()) asked->second = git_entry_of(entry, id_size);
  }
  return entries;
}

void copy_index(const Fd& index, const Fd& copy) {
  if (!copy || !try_copy_content(index, copy)) throw system_error("copy git's index");
  copy_attributes(index, copy);
  set_modified(copy, status_of(index).modified_ns);
}

ScratchIndex::ScratchIndex(const Git& git, const fs::path& git_dir, const std::string& tree)
    : file_(new_scratch_index(git_dir)), git_(git_on_plain_index(git, file_)) {
  git_.run({"read-tree", tree});
}

ScratchIndex::ScratchIndex(const Git& git, const fs::path& git_dir, const GitEntries& entries)
    : file_(new_scratch_index(git_dir)), git_(git_on_plain_index(git, file_)) {
  if (entries.empty()) return;
  const Fd file = try_create_file(open_canonical(git_dir), file_.filename());
  if (!file) throw system_error("write in " + git_dir.string());
  write_all(file.get(), format_index(with_staged({}, entries), entries.begin()->second.id.size() / 2, 0));
}

ScratchIndex::ScratchIndex(const Git& git, const fs::path& git_dir)
    : file_(new_scratch_index(git_dir)), git_(without_hooks(git).with({{"GIT_INDEX_FILE", file_}})) {
  const Fd directory = open_canonical(git_dir);
  if (const Fd index = try_open_beneath(directory, "index", OpenAs::input)) {
    copy_index(index, try_create_file(directory, file_.filename()));
  }
}

ScratchIndex::~ScratchIndex() {
  std::error_code already_gone;
  fs::remove(file_, already_gone);
}

}  // namespace banyan
