// The part of `Checkout` that takes over where git's own checkout was cut off or has to be reversed.
#include <fmt/format.h>

#include "base/text.h"
#include "direction/merge/checkout.h"
#include "direction/note_files.h"
#include "files/writer.h"

namespace banyan {
namespace {

/// As `hash-object --stdin-paths` takes any name.
std::string c_quoted_line(std::string_view path) {
  std::string line = "\"";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    line += c == '"' || c == '\\' || byte < ' ' ? fmt::format("\\{:03o}", byte) : std::string(1, c);
  }
  return line + "\"\n";
}

}  // namespace

std::string Checkout::checked_out_content(const GitEntry& entry, const std::string& path) const {
  return git_.run({"cat-file", "--filters", "--path=" + path, entry.id});
}

std::vector<Checkout::Found> Checkout::examine(const std::vector<TreeChange>& changes) const {
  std::vector<Found> found(changes.size(), Found::nothing);
  std::vector<std::size_t> files;
  std::string names;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    const fs::file_type type = type_at(changes[at].path);
    if (type == fs::file_type::regular) {
      files.push_back(at);
      names += c_quoted_line(changes[at].path);
    } else if (type != fs::file_type::not_found && type != fs::file_type::directory) {
      found[at] = examine_closely(changes[at]);
    }
  }
  if (files.empty()) return found;
  const std::string output = git_.run({"hash-object", "--stdin-paths"}, {.input = names});
  const auto ids = split(output, '\n');
  for (std::size_t at = 0; at < files.size(); ++at) {
    const TreeChange& change = changes[files[at]];
    const bool executable = (fs::status(directory_ / change.path).permissions() & fs::perms::owner_exec) != fs::perms{};
    if (change.after == GitEntry{executable ? "100755" : "100644", std::string(ids.at(at))}) {
      found[files[at]] = Found::after;
    } else {
      const bool known = ids[at] == change.before.id || ids[at] == change.after.id;
      found[files[at]] = known ? Found::before : examine_closely(change);
    }
  }
  return found;
}

Checkout::Found Checkout::examine_closely(const TreeChange& change) const {
  const fs::path path = directory_ / change.path;
  const FileContent noted = read_noted_file(directory_, change.path);
  Found found = Found::foreign;
  for (const GitEntry* entry : {&change.after, &change.before}) {
    if (noted && differs_only_in_note(*noted, *entry, change.path)) {
      return entry == &change.after ? Found::after : Found::before;
    }
    if (entry->mode == "120000" && fs::is_symlink(path) &&
        git_.run({"cat-file", "blob", entry->id}) == fs::read_symlink(path).native()) {
      return entry == &change.after ? Found::after : Found::before;
    }
    if (entry->is_file() && type_at(change.path) == fs::file_type::regular) {
      const std::string whole = checked_out_content(*entry, change.path);
      if (fs::file_size(path) <= whole.size() &&
          whole.starts_with(read_all(side_.boundary.locate(path.native(), Intent::read).open_file().get()))) {
        if (fs::file_size(path) == whole.size()) return Found::before;
        found = Found::begun;
      }
    }
  }
  return found;
}

void Checkout::keep_copy(const std::string& path) const {
  const fs::path file = directory_ / path;
  const std::string copy = host_.writer.copies().keep(Tree(side_.boundary.locate(file.native(), Intent::rename)));
  host_.notice(fmt::format("{} had changes of its own, which are kept in {}.", file.string(), copy));
}

void Checkout::remove_file(const std::string& path) const {
  Tree(side_.boundary.locate((directory_ / path).native(), Intent::rename)).remove();
  std::error_code not_empty;
  fs::path parent = fs::path(path).parent_path();
  while (!parent.empty() && fs::remove(directory_ / parent, not_empty)) parent = parent.parent_path();
}

void Checkout::rewrite_around_note(const TreeChange& change) const {
  const FileContent wanted =
      change.after.exists() ? FileContent(checked_out_content(change.after, change.path)) : std::nullopt;
  host_.writer.transform(
      side_.boundary.locate((directory_ / change.path).native(), Intent::write),
      [&](std::string_view bytes) { return renoted(wanted, note_in(std::string(bytes))).value_or(""); });
}

std::vector<std::string> Checkout::force(const std::vector<TreeChange>& changes, ForeignFiles foreign) const {
  std::vector<std::string> left;
  const auto may_replace = [&](const std::string& path) {
    if (foreign == ForeignFiles::copy_and_replace) keep_copy(path);
    if (foreign == ForeignFiles::leave) left.push_back(path);
    return foreign == ForeignFiles::copy_and_replace;
  };
  const std::vector<Found> found = examine(changes);
  std::map<std::string, GitEntry> entries;
  std::vector<const TreeChange*> wanted;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    const TreeChange& change = changes[at];
    entries[change.path] = change.after;
    if (found[at] == Found::after || (found[at] == Found::foreign && !may_replace(change.path))) continue;
    if (found[at] == Found::begun && foreign == ForeignFiles::copy_and_replace) keep_copy(change.path);
    if (keeps_note(change) && (change.after.is_file() || !change.after.exists())) {
      rewrite_around_note(change);
    } else if (change.after.exists()) {
      wanted.push_back(&change);
    } else if (found[at] != Found::nothing) {
      remove_file(change.path);
    }
  }

  // Forced, git deletes whatever stands where it needs a file or a directory.
  std::vector<std::string> written;
  for (const TreeChange* change : wanted) {
    const bool full_directory = !change->after.is_submodule() && type_at(change->path) == fs::file_type::directory &&
                                !fs::is_empty(directory_ / change->path);
    const std::string obstacle = full_directory ? change->path : file_above(change->path);
    if (obstacle.empty() || may_replace(obstacle)) written.push_back(change->path);
  }
  set_index_entries(git_, entries);
  if (!written.empty()) git_.run({"checkout-index", "-f", "-u", "-z", "--stdin"}, {.input = nul_separated(written)});
  follow_submodules(changes);
  return left;
}

}  // namespace banyan
