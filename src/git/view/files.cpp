// The part of an exchange that mirrors the index, a stopped operation, hooks and git's other plain files.
#include <strings.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/harmless.h"
#include "git/index_file.h"
#include "git/remotes.h"
#include "git/view/exchange.h"
#include "git/view/hook_folders.h"

namespace banyan {
namespace {

bool is_named(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// A copy of the index, or a folder of files, that Banyan has git work on.
bool is_scratch(std::string_view name) { return name.starts_with("banyan-scratch-"); }

bool is_an_index(std::string_view name) {
  return name == "index" || name == "banyan-index" || (is_scratch(name) && name.find('/') == std::string::npos);
}

bool belongs_to_work_tree(std::string_view name, std::string_view first) {
  return is_an_index(name) || is_scratch(name) || first.starts_with("sharedindex.") || first.ends_with("_HEAD") ||
         first.ends_with("_EDITMSG") || first.starts_with("MERGE_") || first.starts_with("BISECT_") ||
         first.starts_with("NOTES_MERGE_") || name == "info/sparse-checkout" ||
         is_named(first, {"AUTO_MERGE", "SQUASH_MSG", "rebase-merge", "rebase-apply", "sequencer"});
}

/// Git trusts its index, and would check out a path that leads into its hooks.
bool has_only_plain_paths(const IndexEntries& entries) {
  return std::ranges::none_of(entries, [](const IndexEntry& entry) {
    if (entry.path.starts_with('/')) return true;
    for (std::size_t at = entry.path.find('.'); at != std::string::npos; at = entry.path.find('.', at + 1)) {
      if (at > 0 && entry.path[at - 1] != '/') continue;
      const std::string part = entry.path.substr(at, entry.path.find('/', at) - at);
      if (part == "." || part == ".." || strcasecmp(part.c_str(), ".git") == 0) return true;
    }
    return false;
  });
}

/// The files of one folder.
struct FileMirror {
  Exchange& exchange;
  Side& inside;
  Side& outside;
  const MirroredDirectory& directory;
  std::string key;  // what the agreement knows the folder by

  void run(const std::function<Flow(const std::string&)>& flow_of) {
    std::set<std::string> names;
    for (const Digests* files : {&directory.inside, &directory.outside}) {
      for (const auto& [name, digest] : *files) names.insert(name);
    }
    // An index may need a shared one, whose name comes later.
    for (const bool indexes : {false, true}) {
      for (const std::string& name : names) {
        if (is_an_index(name) != indexes || directory.unlisted.contains(name.substr(0, name.find('/')))) continue;
        if (const Flow flow = flow_of(name); flow != Flow::none) mirror(name, flow);
      }
    }
    for (const std::string& name : agreement().names_in(key)) {
      const bool is_anothers = name.starts_with("worktrees/") || name.starts_with("modules/") ||
                               name.find(' ') != std::string::npos || name.starts_with("config");
      if (!is_anothers && !names.contains(name)) agreement().set(key + name, "");
    }
    end_operation("rebase-merge/");
    end_operation("sequencer/");
  }

  Agreement& agreement() const { return exchange.memory.files; }

  void mirror(const std::string& name, Flow flow) {
    const Agreed present{value_of(directory.inside, name), value_of(directory.outside, name)};
    const Agreed agreed = agreement().of(key + name);
    const bool is_in_step = present.inside == present.outside;
    if (present.outside == unknown_digest || (present == agreed && (flow != Flow::forced || is_in_step))) return;
    if (is_in_step) {
      const auto content = name == "index" ? read(outside, name, present.outside) : std::nullopt;
      return agree(name, present, content);
    }
    const bool is_carried = flow == Flow::both && present.inside != agreed.inside;
    if (flow != Flow::forced && present.outside == agreed.outside) {
      if (is_carried) carry_out(name, present);
    } else if (is_carried && name == "index" && !present.inside.empty() && !present.outside.empty()) {
      merge_indexes(present);
    } else {
      bring_in(name, present);
    }
  }

  /// Nothing if it is absent, or has changed since it was listed.
  std::optional<SideContent> read(const Side& side, const std::string& name, const std::string& digest) const {
    auto content = digest.empty() ? std::nullopt : side.read(directory.prefix + name);
    if ((content ? digest_of(*content) : "") == digest) return content;
    exchange.report.finished = false;
    return std::nullopt;
  }

  void agree(const std::string& name, const Agreed& agreed, const std::optional<SideContent>& content) const {
    agreement().set(key + name, agreed);
    if (name == "index" && content) agreement().keep_copy(key + name, content->bytes);
  }

  bool write(Side& side, const std::string& name, const std::string& expected,
             const std::optional<SideContent>& content) const {
    const std::string path = directory.prefix + name;
    if (!side.put(path, expected, content)) {
      exchange.report.finished = false;
      if (&side == &exchange.outside) exchange.put_off(path);
      return false;
    }
    const bool stays = name.starts_with("hooks/") || name.starts_with("info/");
    if (!content && !stays) side.remove_empty_folders(path, directory.prefix.size());
    return true;
  }

  void bring_in(const std::string& name, const Agreed& present) {
    const auto content = read(outside, name, present.outside);
    if ((!content && !present.outside.empty()) || !write(inside, name, present.inside, content)) return;
    agree(name, {present.outside, present.outside}, content);
    if (!content) ended.insert(name.substr(0, name.find('/') + 1));
  }

  void carry_out(const std::string& name, const Agreed& present) {
    if (present.inside == unknown_digest) return bring_in(name, present);
    auto content = read(inside, name, present.inside);
    if (!content && !present.inside.empty()) return;
    if (content && !is_fit(name, *content)) return bring_in(name, present);
    if (content && name.find('/') != std::string::npos && !content->bytes.empty()) {
      content->bytes = without_pending_programs(name, content->bytes, outside.text(directory.prefix + name));
      if (content->bytes.empty() && name != "rebase-merge/git-rebase-todo") content.reset();
    }
    const std::string digest = content ? digest_of(*content) : "";
    if (digest == present.outside || write(outside, name, present.outside, content))
      agree(name, {present.inside, digest}, content);
  }

  bool is_fit(const std::string& name, const SideContent& content) const {
    if (content.type != FileType::file) return false;
    if (name == "gitdir") {
      const fs::path entry = normal_path(outside.path() / directory.prefix / trim(content.bytes));
      return exchange.layout.access_to(entry) == ViewAccess::write;
    }
    if (!is_an_index(name) && !name.starts_with("sharedindex.")) return true;
    const auto entries = entries_of(content.bytes, inside);
    return entries && has_only_plain_paths(*entries);
  }

  std::optional<IndexEntries> entries_of(const std::string& index, const Side& side) const try {
    return parse_index(index, directory.id_size,
                       [&](const std::string& shared) { return side.text(directory.prefix + shared); });
  } catch (const Error&) {
    return std::nullopt;
  }

  /// Where both have staged one path, the outside counts. Most often one side has only looked at the files again.
  void merge_indexes(const Agreed& present) {
    const auto ours = read(inside, "index", present.inside);
    const auto theirs = read(outside, "index", present.outside);
    if (!ours || !theirs) return;
    const auto copy = agreement().copy_of(key + "index");
    const auto agreed = copy ? entries_of(*copy, inside) : std::nullopt;
    const auto staged_inside = entries_of(ours->bytes, inside);
    const auto staged_outside = entries_of(theirs->bytes, outside);
    if (!agreed || !staged_inside || !staged_outside || differing_paths(*agreed, *staged_inside).empty())
      return bring_in("index", present);
    if (differing_paths(*agreed, *staged_outside).empty()) return carry_out("index", present);
    const auto entries = with_changes(*staged_outside, *agreed, *staged_inside);
    if (!entries || !has_only_plain_paths(*staged_inside)) return bring_in("index", present);
    const SideContent merged{
        format_index(*entries, directory.id_size, theirs->modified_ns / 1'000'000'000, theirs->bytes), FileType::file,
        theirs->mode};
    if (!write(outside, "index", present.outside, merged)) return;
    // From here on only the outside has changed.
    agree("index", {present.inside, present.inside}, ours);
    bring_in("index", {present.inside, digest_of(merged)});
  }

  /// What was withheld from the outside would keep the folder, and so the operation, alive inside.
  void end_operation(const std::string& folder) const {
    if (!ended.contains(folder) || outside.status(directory.prefix + folder)) return;
    inside.remove_tree(directory.prefix + folder);
    agreement().forget(key + folder);
  }

  std::set<std::string> ended;  // the folders in which the outside has deleted files
};

}  // namespace

Flow flow_of_file(const Exchange& exchange, const MirroredDirectory& directory, const std::string& name) {
  const std::string_view first = std::string_view(name).substr(0, name.find('/'));
  const bool is_writable = directory.access == ViewAccess::write;
  if (name == "commondir") return Flow::forced;
  if (directory.is_linked() && is_named(name, {"gitdir", "locked"}))
    return is_writable && !exchange.layout.direction ? Flow::both : Flow::forced;
  if (directory.is_linked() && directory.access == ViewAccess::none) return Flow::none;
  if (belongs_to_work_tree(name, first) || (directory.is_linked() && first == "git-crypt")) {
    if (directory.access == ViewAccess::none) return Flow::none;
    return is_writable ? Flow::both : Flow::forced;
  }
  const bool is_shared = is_named(first, {"shallow", "description", "rr-cache", "git-crypt"}) ||
                         is_named(name, {"info/exclude", "info/attributes"});
  if (is_shared && !directory.is_linked()) return exchange.shared_flow(directory);
  const bool passes = first.starts_with("gc.") || first.starts_with("index.") || first.starts_with("next-index") ||
                      first.starts_with("packed-refs.") || first.starts_with("fsmonitor--daemon") ||
                      first.starts_with("config.") || is_named(name, {"info/refs", view_mark, sessions_addresses_file});
  return passes && name != "config.worktree" ? Flow::none : Flow::inward;
}

void mirror_files(Exchange& exchange, const MirroredDirectory& directory) {
  FileMirror{exchange, exchange.inside, exchange.outside, directory, directory.prefix}.run(
      [&](const std::string& name) {
        const bool is_read_apart = holds_refs(name) || name == "config" || name == "config.worktree";
        if (exchange.options.renews && name.starts_with("hooks/") && directory.outside.contains(name))
          return Flow::forced;
        return is_read_apart ? Flow::none : flow_of_file(exchange, directory, name);
      });
}

void mirror_hook_folder(Exchange& exchange, const fs::path& folder, HookFolder& hooks) {
  const ExchangeOptions& options = exchange.options;
  const fs::path copy = private_directory(hook_folder_copy(exchange.layout, folder));
  Side inside(copy, hooks.inside, {true, options.patient, options.watched});
  Side outside(folder, hooks.outside, {false, options.patient, options.watched});
  // Nothing watches the folder around these, which may have been replaced.
  if (options.watched != nullptr) {
    for (const Side* side : {&inside, &outside}) options.watched->forget(side->path());
  }
  MirroredDirectory files{.id_size = hooks.tree.id_size};
  for (const auto& [side, found] : {std::pair{&inside, &files.inside}, {&outside, &files.outside}}) {
    for (const DirectoryEntry& entry : side->list("")) {
      if (!side->collect("", entry, most_hook_files, *found)) files.unlisted.insert(entry.name);
    }
  }
  // A file that a checkout or `git add` has made tracked since the sandbox started belongs to the work tree.
  std::optional<std::set<std::string>> tracked;
  FileMirror{exchange, inside, outside, files, " hooks " + copy.filename().native() + '/'}.run([&](const auto& name) {
    if (!outside || value_of(files.inside, name) == value_of(files.outside, name)) return Flow::inward;
    if (!tracked) tracked = tracked_in(exchange.layout, hooks.tree, folder);
    if (tracked->contains(name)) return Flow::both;
    return options.renews && files.outside.contains(name) ? Flow::forced : Flow::inward;
  });
}

}  // namespace banyan
