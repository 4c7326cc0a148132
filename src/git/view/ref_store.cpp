#include "git/view/ref_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/error.h"
#include "base/text.h"
#include "git/reftable.h"
#include "git/repository.h"

namespace banyan {
namespace {

constexpr const char* table_list = "reftable/tables.list";

/// Stricter than reading needs, since it becomes a path in the user's repository.
bool is_writable_ref_name(std::string_view name) {
  if (!name.starts_with("refs/")) {
    return !name.empty() && name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos;
  }
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  return is_ref_name(name) && name.find_first_of("~^:?*[\\\x7f") == std::string::npos && !has("//") && !has("/.") &&
         !has("@{") && !has(".lock/") && !name.ends_with('/') && !name.ends_with('.');
}

std::optional<SideContent> content_unless_empty(std::string text, mode_t mode, std::int64_t modified_ns = 0) {
  return text.empty() ? std::nullopt : std::optional(SideContent{std::move(text), FileType::file, mode, modified_ns});
}

/// That of the folder, which shows the user's umask and `core.sharedRepository`.
mode_t mode_for_refs(const Side& side) { return status_of(side.folder("")).mode & 0666U; }

class FileRefs : public RefStore {
 public:
  FileRefs(Side& side, std::string prefix, const Digests& files) : side_(side), prefix_(std::move(prefix)) {
    // In this order, a ref that is being packed is seen at least once.
    for (const auto& [name, digest] : files) {
      if (name.starts_with("logs/") && is_writable_ref_name(name.substr(5))) logs[name.substr(5)] = digest;
      if (name == "HEAD" || (name.starts_with("refs/") && is_writable_ref_name(name)))
        set_ref(refs, name, listed(name));
    }
    read_packed();
    for (const auto& [name, value] : packed_) {
      if (is_writable_ref_name(name)) refs.emplace(name, value);
    }
  }

  std::optional<std::string> log(const std::string& name) const override {
    auto content = side_.read(prefix_ + "logs/" + name);
    if ((content ? digest_of(*content) : "") != value_of(logs, name)) return std::nullopt;
    return content && content->type == FileType::file ? std::move(content->bytes) : "";
  }

  RefEdit edit_to_match(const std::string& name) const override {
    return {.name = name,
            .value = value_of(refs, name),
            .modified_ns = side_.status(prefix_ + name).value_or(FileStatus()).modified_ns};
  }

  std::set<std::string> write(const std::vector<RefEdit>& edits) override {
    std::set<std::string> left;
    if (edits.empty()) return left;
    const std::set<std::string> packed = write_packed(edits, left);
    // Deletions first, since one ref's name may be another's folder.
    for (const bool deletions : {true, false}) {
      for (const RefEdit& edit : edits) {
        if ((edit.value == "") != deletions || left.contains(edit.name)) continue;
        const bool is_packed = packed.contains(edit.name);
        if (is_packed && !deletions && !edit.log) continue;
        if (!write_loose(edit, is_packed)) left.insert(edit.name);
        if (!deletions) continue;
        // Git keeps `refs/heads` and its like.
        const std::size_t kept = edit.name.find('/', 5) + 1;
        side_.remove_empty_folders(prefix_ + edit.name, prefix_.size() + std::max<std::size_t>(kept, 5));
        side_.remove_empty_folders(prefix_ + "logs/" + edit.name, prefix_.size() + 5 + kept);
      }
    }
    return left;
  }

 private:
  std::string loose(const std::string& name) const {
    const auto content = side_.read(prefix_ + name);
    if (!content) return side_.digest(prefix_ + name).empty() ? "" : unknown_digest;
    const std::string value(trim(content->bytes));
    return content->type == FileType::file && is_ref_value(value) ? value : unknown_digest;
  }

  /// Read afresh, since git may have moved a ref here a moment ago.
  std::string packed_text() const { return side_.read(prefix_ + "packed-refs").value_or(SideContent()).bytes; }

  /// `loose`, and quicker if it has not changed.
  std::string listed(const std::string& name) const {
    std::string value(trim(side_.text(prefix_ + name)));
    return is_ref_value(value) ? value : loose(name);
  }

  void read_packed() {
    const std::string digest = side_.digest(prefix_ + "packed-refs");
    if (digest == unknown_digest) throw Error(ErrorKind::failed, "cannot read packed-refs in " + side_.path().string());
    if (digest != std::exchange(packed_digest_, digest)) packed_ = parse_refs(packed_text());
  }

  /// Takes deleted refs out of `packed-refs`, and puts many new ones of a view into it. Returns their names.
  std::set<std::string> write_packed(const std::vector<RefEdit>& edits, std::set<std::string>& left) {
    constexpr std::size_t many = 64;
    read_packed();
    Refs changes;
    for (const RefEdit& edit : edits) {
      const bool is_bulk = side_.is_private() && edits.size() > many && edit.name.starts_with("refs/") &&
                           is_object_id(edit.value.value_or("")) && loose(edit.name).empty();
      if (!is_bulk && (edit.value != "" || !packed_.contains(edit.name))) continue;
      if (present(edit.name) == value_of(refs, edit.name)) changes[edit.name] = *edit.value;
    }
    std::set<std::string> names;
    for (const auto& [name, value] : changes) names.insert(name);
    if (names.empty()) return names;
    std::string text;
    if (side_.is_private()) {
      Refs all = packed_;
      for (const auto& [name, value] : changes) set_ref(all, name, value);
      text = format_refs(all);
    } else {
      text = packed_without(names);
    }
    if (side_.put(prefix_ + "packed-refs", packed_digest_, SideContent{text, FileType::file, mode_for_refs(side_)}))
      return names;
    left.merge(names);
    return {};
  }

  /// Keeps the lines that say what tags lead to.
  std::string packed_without(const std::set<std::string>& names) const {
    const std::string old = packed_text();
    std::string text;
    bool keeps = true;
    for (const std::string_view line : split(old, '\n')) {
      if (!line.starts_with('^')) keeps = !names.contains(std::string(line.substr(line.find(' ') + 1)));
      if (keeps) text.append(line).push_back('\n');
    }
    return text;
  }

  std::string present(const std::string& name) {
    if (std::string value = loose(name); !value.empty()) return value;
    read_packed();
    return value_of(packed_, name);
  }

  bool write_loose(const RefEdit& edit, bool is_packed) {
    const std::string log_file = prefix_ + "logs/" + edit.name;
    const Side::Lock lock(side_, prefix_ + edit.name);
    if (!lock) return false;
    const std::string value = present(edit.name);
    if (value != value_of(refs, edit.name) && !(is_packed && value == edit.value)) return false;
    if (edit.log && side_.digest(log_file) != value_of(logs, edit.name)) return false;
    const mode_t mode = mode_for_refs(side_);
    if (edit.log) side_.replace(log_file, content_unless_empty(*edit.log, mode, edit.modified_ns));
    if (edit.value && value != edit.value) {
      const std::string line = edit.value->empty() ? "" : *edit.value + '\n';
      side_.replace(prefix_ + edit.name, content_unless_empty(line, mode, edit.modified_ns));
    }
    return true;
  }

  Side& side_;
  std::string prefix_;
  std::string packed_digest_;
  Refs packed_;
};

class TableRefs : public RefStore {
 public:
  TableRefs(Side& side, std::string prefix, std::size_t id_size)
      : side_(side), prefix_(std::move(prefix)), id_size_(id_size) {
    const auto list = side_.read(prefix_ + table_list).value_or(SideContent());
    list_digest_ = digest_of(list);
    std::vector<std::string> tables;
    for (const std::string_view name : split(list.bytes, '\n')) {
      if (name.find('/') != std::string::npos) continue;
      tables.push_back(side_.text(prefix_ + "reftable/" + names_.emplace_back(name)));
    }
    stack_ = parse_reftables(tables);
    for (const auto& [name, value] : stack_.refs) {
      if (is_writable_ref_name(name)) refs[name] = is_ref_value(value) ? value : unknown_digest;
    }
    for (const auto& [name, lines] : stack_.logs) {
      const std::string text = log_in_reftable(stack_, name);
      if (!text.empty() && is_writable_ref_name(name)) logs[name] = digest_of({text});
    }
  }

  std::optional<std::string> log(const std::string& name) const override { return log_in_reftable(stack_, name); }

  RefEdit edit_to_match(const std::string& name) const override {
    return {.name = name, .value = value_of(refs, name), .peeled = value_of(stack_.peeled, value_of(refs, name))};
  }

  std::set<std::string> write(const std::vector<RefEdit>& edits) override {
    // Git merges the tables as it writes, which it may not do for a long time.
    constexpr std::size_t most_tables = 32;
    if (edits.empty()) return {};
    const bool merges = names_.size() >= most_tables;
    ReftableContents table = merges ? stack_ : ReftableContents();
    const std::uint64_t first = stack_.last_update + 1;
    table.last_update = first;
    for (const RefEdit& edit : edits) {
      if (edit.value) table.refs[edit.name] = *edit.value;
      if (!edit.peeled.empty()) table.peeled[*edit.value] = edit.peeled;
      if (edit.log) set_log_in_reftable(table, stack_, edit.name, *edit.log);
    }
    const std::uint64_t oldest = merges ? 1 : first;
    const std::string name =
        fmt::format("0x{:012x}-0x{:012x}-{:08x}.ref", oldest, table.last_update, std::random_device()());
    const std::string folder = prefix_ + "reftable/";
    const mode_t mode = mode_for_refs(side_);
    side_.replace(folder + name, SideContent{format_reftable(table, oldest, id_size_), FileType::file, mode});
    const std::string list = (merges || names_.empty() ? "" : join(names_, "\n") + '\n') + name + '\n';
    std::set<std::string> left;
    if (!side_.put(prefix_ + table_list, list_digest_, SideContent{list, FileType::file, mode})) {
      side_.replace(folder + name, std::nullopt);
      for (const RefEdit& edit : edits) left.insert(edit.name);
    } else if (merges) {
      for (const std::string& old : names_) side_.replace(folder + old, std::nullopt);
    }
    return left;
  }

 private:
  Side& side_;
  std::string prefix_;
  std::size_t id_size_;
  std::string list_digest_;
  std::vector<std::string> names_;
  ReftableContents stack_;
};

}  // namespace

std::unique_ptr<RefStore> RefStore::read(Side& side, const std::string& prefix, const Digests& files,
                                         std::size_t id_size) {
  if (side.status(prefix + table_list)) return std::make_unique<TableRefs>(side, prefix, id_size);
  return std::make_unique<FileRefs>(side, prefix, files);
}

bool holds_refs(std::string_view file) {
  const std::string_view first = file.substr(0, file.find('/'));
  return first == "HEAD" || first == "refs" || first == "packed-refs" || first == "logs" || first == "reftable";
}

void create_ref_store(Side& side, const std::string& prefix, bool as_reftable) {
  if (!as_reftable) {
    side.make_folder(prefix + "refs");
    return;
  }
  const auto create = [&](const char* name, const char* text) {
    if (!side.has(prefix + name, FileType::file))
      side.replace(prefix + name, SideContent{text, FileType::file, mode_for_refs(side)});
  };
  create(table_list, "");
  create("refs/heads", "this repository uses the reftable format\n");
  create("HEAD", "ref: refs/heads/.invalid\n");
}

}  // namespace banyan
