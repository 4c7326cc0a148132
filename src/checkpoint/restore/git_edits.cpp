#include "checkpoint/restore/git_edits.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checkpoint/git_difference.h"

namespace banyan {
namespace {

/// With the lines that say what a tag points to.
std::string without_packed_refs(std::string_view packed, const std::function<bool(const std::string&)>& goes) {
  std::string kept;
  bool going = false;
  for (const std::string_view line : split(packed, '\n')) {
    if (!line.starts_with('^')) going = !line.starts_with('#') && goes(std::string(line.substr(line.find(' ') + 1)));
    if (!going) kept.append(line) += '\n';
  }
  return kept;
}

std::string log_of_stash(const std::vector<StashEntry>& stash) {
  std::string log;
  for (std::size_t i = 0; i < stash.size(); ++i) {
    if (stash[i].rest.empty()) continue;
    log += fmt::format("{} {} {}\n", i > 0 ? stash[i - 1].id : std::string(stash[i].id.size(), '0'), stash[i].id,
                       stash[i].rest);
  }
  return log;
}

std::string mended_log(const std::string& earlier, const std::string& present, const std::string& commit,
                       const std::function<bool(std::string_view id)>& is_lost) {
  std::string text = earlier;
  const auto lines = split(earlier, '\n');
  const std::set<std::string_view> known(lines.begin(), lines.end());
  for (const std::string_view line : split(present, '\n')) {
    const auto ids = split(line, ' ');
    if (!known.contains(line) && ids.size() > 1 && !is_lost(ids[0]) && !is_lost(ids[1])) text.append(line) += '\n';
  }
  if (text.empty()) return text;
  const auto last = split(split(text, '\n').back(), ' ');
  if (!commit.empty() && last.size() > 1 && last[1] != commit) {
    text += fmt::format("{} {} Banyan <> {} +0000\tbanyan: undo\n", last[1], commit, now() / 1000);
  }
  return text;
}

}  // namespace

void GitEdits::put(const fs::path& path, const FileVersion& version) {
  const FileVersion present = present_.entry(path).version();
  if (present == version || (present.is_directory() && version.is_directory()) || !present.is_covered()) {
    wanted_.erase(path);
  } else if (version.is_covered()) {
    wanted_[path] = version;
  }
}

void GitEdits::put_text(const fs::path& path, std::string text, const fs::path& like) {
  if (text.empty()) return put(path, {});
  StoredEntry model = present_.entry(path);
  if (model.kind != EntryKind::file) model = present_.entry(like);
  const FileVersion version{EntryKind::file, model.kind == EntryKind::file ? model.mode : 0644, text.size(),
                            ObjectId::of(text).hex()};
  plan_.made[version.content] = std::move(text);
  put(path, version);
}

void GitEdits::remove(const fs::path& path) {
  put(path, {});
  present_.for_each_beneath(path, [&](const fs::path& inner, const StoredEntry&) {
    put(inner, {});
    return true;
  });
}

void GitEdits::put_all(const StoredGit& target, const fs::path& directory) {
  target.for_each_difference_from(present_, directory, [&](const fs::path& path, const auto& wanted, const auto&) {
    put(path, wanted.version());
    return true;
  });
}

void GitEdits::put_refs(const ComparedRepository& repository, const Refs& present, const Refs& wanted,
                        const StoredGit* packed_base) {
  std::map<fs::path, std::set<std::string>> changed;
  for (const RefChange& ref : all_ref_changes(present, wanted)) {
    if (ref.name == "HEAD") {
      put_text(repository.git_dir / ref.name, ref.after + '\n', repository.common_dir / "config");
    } else if (repository.leads) {
      changed[repository.home_of(ref.name)].insert(ref.name);
    }
  }
  for (const auto& [directory, names] : changed) {
    put_refs_in(directory, names, wanted, repository.private_dir.empty() ? packed_base : nullptr);
  }
}

void GitEdits::put_refs_in(const fs::path& directory, const std::set<std::string>& names, const Refs& wanted,
                           const StoredGit* packed_base) {
  const fs::path file = directory / "packed-refs";
  const bool rebased = packed_base != nullptr && present_.entry(file).kind == EntryKind::absent;
  const std::string packed = without_packed_refs(
      (rebased ? *packed_base : present_).text(file),
      [&](const std::string& name) { return (rebased || names.contains(name)) && !wanted.contains(name); });
  put_text(file, packed, directory / "config");
  const Refs in_pack = parse_refs(packed);
  for (const std::string& name : names) {
    const std::string value = value_of(wanted, name);
    const bool needs_file = !value.empty() && value != value_of(in_pack, name);
    if (needs_file || present_.entry(directory / name).kind != EntryKind::directory) {
      put_text(directory / name, needs_file ? value + '\n' : "", directory / "config");
    }
    if (value.empty() && present_.entry(directory / "logs" / name).kind == EntryKind::file)
      put(directory / "logs" / name, {});
  }
}

void GitEdits::put_reftables(const ComparedRepository& repository, const GitState& present, const GitState& wanted,
                             const StoredGit& earlier) {
  std::set<std::string> changed;
  for (const RefChange& ref : all_ref_changes(present.refs, wanted.refs)) changed.insert(ref.name);
  if (present.head_commit() != wanted.head_commit()) changed.insert("HEAD");
  if (!repository.leads) std::erase_if(changed, [](const std::string& name) { return name != "HEAD"; });

  for (const fs::path& directory : std::set{repository.git_dir, repository.common_dir, repository.refs_dir()}) {
    const ReftableContents stack = reftables_in(present_, directory);
    if (stack.refs.empty()) {
      if (!changed.empty()) put_all(earlier, directory / "reftable");
      continue;
    }
    const ReftableContents old = reftables_in(earlier, directory);
    ReftableContents table{.peeled = old.peeled, .last_update = stack.last_update + 1};
    for (const std::string& name : changed) {
      if (repository.home_of(name) != directory) continue;
      table.refs[name] = value_of(wanted.refs, name);
      const std::string log = mended_log(log_in_reftable(old, name), log_in_reftable(stack, name),
                                         resolved(wanted.refs, name), [](std::string_view) { return false; });
      set_log_in_reftable(table, stack, name, table.refs[name].empty() ? "" : log);
    }
    if (directory == repository.refs_dir() && repository.leads && wanted.stash != present.stash) {
      table.refs["refs/stash"] = wanted.stash.empty() ? "" : wanted.stash.back().id;
      set_log_in_reftable(table, stack, "refs/stash", log_of_stash(wanted.stash));
    }
    // A part of a stopped operation, such as CHERRY_PICK_HEAD, is in the table.
    if (directory == repository.git_dir && wanted.operation != present.operation) {
      for (const RefChange& ref : all_ref_changes(stack.refs, old.refs)) {
        const bool is_own = directory != repository.common_dir || !ref.name.starts_with("refs/");
        if (is_own && ref.name != "HEAD") table.refs[ref.name] = ref.after;
      }
    }
    if (!table.refs.empty()) add_reftable(directory, table, stack.last_update + 1, wanted.id_size);
  }
}

void GitEdits::add_reftable(const fs::path& directory, const ReftableContents& table, std::uint64_t first_update,
                            std::size_t id_size) {
  const fs::path list = directory / "reftable/tables.list";
  std::string bytes = format_reftable(table, first_update, id_size);
  // The name sorts before the list's, so the table is written first.
  const std::string name =
      fmt::format("0x{:012x}-0x{:012x}-{:.8}.ref", first_update, table.last_update, ObjectId::of(bytes).hex());
  put_text(list.parent_path() / name, std::move(bytes), list);
  put_text(list, present_.text(list) + name + '\n', list);
}

void GitEdits::put_stash_log(const ComparedRepository& repository, const std::vector<StashEntry>& stash) {
  put_text(repository.refs_dir() / "logs/refs/stash", log_of_stash(stash), repository.refs_dir() / "config");
}

void GitEdits::mend_log(const fs::path& log, const StoredGit& earlier, const std::string& commit, const fs::path& like,
                        const std::function<bool(std::string_view id)>& is_lost) {
  put_text(log, mended_log(earlier.text(log), present_.text(log), commit, is_lost), like);
}

void GitEdits::finish(const std::vector<StoredGit>& targets) {
  const auto top_of = [&](const fs::path& path) {
    fs::path top = present_.directory_around(path);
    for (const StoredGit& target : targets) {
      if (top.empty()) top = target.directory_around(path);
    }
    return top;
  };
  const auto directory_like = [&](const fs::path& path) {
    for (const fs::path& model : {path, top_of(path) / "refs"}) {
      for (const StoredGit& target : targets) {
        if (const StoredEntry entry = target.entry(model); entry.kind == EntryKind::directory && entry.mode != 0) {
          return entry.version();
        }
      }
    }
    return FileVersion{EntryKind::directory, 0755};
  };
  for (const auto& [path, version] : std::map(wanted_)) {
    // What a branch `a/b` left behind is in the way of a branch `a`.
    if (version.has_content() && present_.entry(path).kind == EntryKind::directory) {
      present_.for_each_beneath(path, [&](const fs::path& inner, const StoredEntry& entry) {
        if (entry.kind == EntryKind::directory) put(inner, {});
        return true;
      });
    }
    const fs::path top = top_of(path);
    for (fs::path above = path.parent_path(); version.exists() && is_within(above, top); above = above.parent_path()) {
      if (present_.entry(above).kind == EntryKind::directory) break;
      put(above, directory_like(above));
    }
  }
  for (const auto& [path, version] : wanted_) {
    const fs::path top = top_of(path);
    const CapturedRoot* root = plan_.present.root_around(top);
    const fs::path base = root != nullptr ? root->path : top.parent_path();
    if (path == base) continue;
    FileVersion before = present_.entry(path).version();
    if (before.is_directory() && before.mode == 0) before.mode = 0755;
    plan_.git_steps.push_back({root != nullptr ? root->name : base.filename().native(), base,
                               path.lexically_relative(base), before, version});
  }
}

}  // namespace banyan
