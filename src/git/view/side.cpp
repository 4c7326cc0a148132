#include "git/view/side.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "os/file_times.h"

namespace banyan {
namespace {

// One exchange at a time works on a repository, so these need no random part, and the next one replaces what is left.
constexpr const char* file_draft = ".banyan-draft";
constexpr const char* lock_draft = ".banyan-draft-lock";
constexpr std::string_view lock_signature =
    "Banyan is writing this. If it has ended, any Banyan command clears this.\n";
constexpr std::uint64_t largest_mirrored_file = 1 << 30;
constexpr std::ptrdiff_t deepest_mirrored_folder = 64;
constexpr Timestamp young_lock_ms = 1000;

std::string folder_of(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }
std::string last_part_of(const std::string& name) { return name.substr(name.rfind('/') + 1); }

bool is_same_file(const std::optional<FileStatus>& one, const std::optional<FileStatus>& other) {
  return one && other ? is_unchanged(*one, *other) && one->changed_ns == other->changed_ns : !one && !other;
}

void remove_beneath(const Fd& folder, const std::string& name, bool with_files, int depth = 0) {
  const Fd inner = depth < deepest_mirrored_folder ? try_open_beneath(folder, name, OpenAs::directory) : Fd();
  if (inner) {
    for (const DirectoryEntry& entry : list_entries(inner)) remove_beneath(inner, entry.name, with_files, depth + 1);
  }
  if (inner || with_files) try_remove(folder, name, inner ? FileType::directory : FileType::file);
}

}  // namespace

std::string digest_of(const SideContent& content) {
  const XXH128_hash_t hash = XXH3_128bits(content.bytes.data(), content.bytes.size());
  const bool runs = (content.mode & 0100U) != 0;
  return fmt::format("{}{:016x}{:016x}", content.type == FileType::link ? 'l' : "fx"[runs ? 1 : 0], hash.high64,
                     hash.low64);
}

Side::Side(fs::path path, DigestCache& cache, Options options)
    : path_(std::move(path)), top_(try_open_canonical(path_)), cache_(cache), options_(options) {}

Fd Side::folder(const std::string& name) const { return try_open_beneath(top_, name, OpenAs::directory); }

std::string Side::whole_path(std::string_view name) const {
  if (name.ends_with('/')) name.remove_suffix(1);
  return name.empty() ? path_.native() : (path_.native() + '/').append(name);
}

const WatchedFiles::Seen* Side::seen(std::string_view name) const {
  return options_.watched != nullptr ? options_.watched->find(whole_path(name)) : nullptr;
}

std::optional<std::vector<DirectoryEntry>> Side::entries_in(const std::string& name) const {
  if (const auto* known = seen(name); known != nullptr && known->entries) return known->entries;
  const Fd opened = folder(name);
  if (!opened) return std::nullopt;
  if (options_.watched == nullptr) return list_entries(opened);
  auto* kept = options_.watched->watch(opened, whole_path(name), options_.is_private, name.empty());
  return kept != nullptr ? kept->entries = list_entries(opened) : list_entries(opened);
}

std::vector<DirectoryEntry> Side::list(const std::string& name) const {
  if (options_.watched != nullptr) options_.watched->refresh();
  return entries_in(name).value_or(std::vector<DirectoryEntry>());
}

std::optional<FileStatus> Side::status(const std::string& name) const {
  if (name.find('/') == std::string::npos) return try_status(top_, name);
  const Fd entry = try_open_beneath(top_, name, OpenAs::handle);
  return entry ? std::optional(status_of(entry)) : std::nullopt;
}

std::optional<FileType> Side::type_of(const std::string& name) const {
  if (options_.watched != nullptr) options_.watched->refresh();
  if (const auto* outer = seen(folder_of(name)); outer != nullptr && outer->entries) {
    const std::string last = last_part_of(name);
    const auto entry = std::ranges::lower_bound(*outer->entries, last, {}, &DirectoryEntry::name);
    return entry != outer->entries->end() && entry->name == last ? std::optional(entry->type) : std::nullopt;
  }
  const auto found = status(name);
  return found ? std::optional(found->type) : std::nullopt;
}

std::optional<SideContent> Side::read(const std::string& name) const {
  const auto seen = status(name);
  if (seen && seen->type == FileType::link) {
    auto target = try_read_link(folder(folder_of(name)), last_part_of(name));
    return target ? std::optional(SideContent{std::move(*target), FileType::link}) : std::nullopt;
  }
  const Fd file = seen && seen->type == FileType::file ? try_open_beneath(top_, name, OpenAs::input) : Fd();
  if (!file) return std::nullopt;
  const FileStatus opened = status_of(file);
  if (opened.type != FileType::file || opened.size > largest_mirrored_file) return std::nullopt;
  SideContent content{std::string(opened.size, '\0'), FileType::file, opened.mode & 0777U, opened.modified_ns};
  content.bytes.resize(read_at(file, 0, content.bytes));
  return content;
}

std::string Side::text(const std::string& name) const {
  constexpr std::size_t largest_kept_text = 16 << 10;
  if (!has(name, FileType::file)) return {};
  if (const auto* known = seen(name); known != nullptr && known->text) return *known->text;
  auto content = read(name);
  if (!content || content->type != FileType::file) return {};
  auto* kept = options_.watched != nullptr ? options_.watched->keep(whole_path(name)) : nullptr;
  if (kept != nullptr && content->bytes.size() <= largest_kept_text) kept->text = content->bytes;
  return std::move(content->bytes);
}

std::string Side::digest_as_watched(const std::string& name) {
  if (const auto* known = seen(name); known != nullptr && known->digest) return *known->digest;
  auto* kept = options_.watched != nullptr ? options_.watched->keep(whole_path(name)) : nullptr;
  const auto before = kept != nullptr ? status(name) : std::nullopt;
  std::string found = digest(name);
  // A write through another hard link is not reported here.
  if (before && before->links == 1 && found != unknown_digest) {
    kept->digest = found;
    kept->status = before;
  }
  return found;
}

std::string Side::digest(const std::string& name) {
  const Timestamp started = now();
  const auto seen = status(name);
  if (const auto known = cache_.find(name); known != cache_.end()) {
    if (is_same_file(known->second.first, seen)) return known->second.second;
    cache_.erase(known);
  }
  if (!seen || seen->type == FileType::directory) return {};
  const auto content = read(name);
  if (!content) return status(name) ? unknown_digest : "";
  std::string digest = digest_of(*content);
  if (is_settled_by(seen->changed_ns, started)) cache_[name] = {*seen, digest};
  return digest;
}

bool Side::add_names(const std::string& name, FileType type, std::size_t most, std::vector<std::string>& names) {
  if (type != FileType::directory) {
    if (name == file_draft || name == lock_draft) {
      try_remove(top_, name, FileType::file);
    } else if (!name.ends_with(".lock")) {
      names.push_back(name);
    } else if (const auto lock = status(name); lock && !clear_left_lock(name)) {
      locks_[name] = *lock;
    }
    return names.size() <= most;
  }
  if (std::ranges::count(name, '/') > deepest_mirrored_folder) return false;
  const auto entries = entries_in(name);
  if (!entries) return means_gone(errno);
  return std::ranges::all_of(*entries, [&](const DirectoryEntry& entry) {
    return add_names(name + '/' + entry.name, entry.type, most, names);
  });
}

bool Side::collect(const std::string& prefix, const DirectoryEntry& entry, std::size_t most, Digests& found) {
  std::vector<std::string> names;
  if (!add_names(prefix + entry.name, entry.type, most, names)) return false;
  for (const std::string& name : names) {
    if (name.ends_with(".sample")) continue;
    if (std::string known = digest_as_watched(name); !known.empty())
      found[name.substr(prefix.size())] = std::move(known);
  }
  return true;
}

bool Side::clear_left_lock(const std::string& name) const {
  const auto lock = status(name);
  return lock && lock->size == lock_signature.size() && text(name) == lock_signature &&
         try_remove(folder(folder_of(name)), last_part_of(name), FileType::file);
}

Side::Lock::Lock(Side& side, const std::string& name)
    : folder_(side.make_folder(folder_of(name))), name_(last_part_of(name) + ".lock") {
  side.write_draft(lock_draft, {std::string(lock_signature)});
  const Timestamp started = now();
  while (!try_rename(side.top_, lock_draft, folder_, name_)) {
    if (errno != EEXIST && errno != ENOENT) throw system_error("lock " + (side.path_ / name).string());
    const bool has_folder = errno == EEXIST;
    const auto other = try_status(folder_, name_);
    const Timestamp since = other ? std::min(other->changed_ns / 1'000'000, started) : started;
    if (has_folder && side.clear_left_lock(name + ".lock")) continue;
    if (!has_folder || !side.options_.patient || now() - since > young_lock_ms) {
      try_remove(side.top_, lock_draft, FileType::file);
      return;
    }
    wait_readable({}, 2);
  }
  held_ = true;
}

Side::Lock::~Lock() {
  if (held_) try_remove(folder_, name_, FileType::file);
}

void Side::write_draft(const char* draft, const SideContent& content) const {
  remove_beneath(top_, draft, true);
  if (content.type == FileType::link) {
    if (!try_create_link(top_, draft, content.bytes)) throw system_error("write in " + path_.string());
    return;
  }
  const Fd file = try_create_file(top_, draft);
  if (!file) throw system_error("write in " + path_.string());
  write_all(file.get(), content.bytes);
  set_mode(file, content.mode | 0400U);
  if (content.modified_ns != 0) set_modified(file, content.modified_ns);
}

void Side::publish(const std::string& name, bool has_draft) {
  cache_.erase(name);
  const std::string last = last_part_of(name);
  if (!has_draft) {
    const Fd holder = folder(folder_of(name));
    if (!holder || try_remove(holder, last, FileType::file) || errno == ENOENT || errno == EISDIR) return;
    throw system_error("delete " + (path_ / name).string());
  }
  const Fd holder = make_folder(folder_of(name));
  if (try_replace(top_, file_draft, holder, last)) return;
  // Git leaves the folders of deleted refs.
  if (errno == EISDIR) remove_beneath(holder, last, options_.is_private);
  if (!try_replace(top_, file_draft, holder, last)) throw system_error("write " + (path_ / name).string());
}

bool Side::put(const std::string& name, const std::string& expected, const std::optional<SideContent>& content) {
  const auto before = status(name);
  if (options_.watched != nullptr) options_.watched->refresh();
  const auto* known = seen(name);
  const bool is_known = known != nullptr && known->digest && is_same_file(known->status, before);
  if ((is_known ? *known->digest : digest(name)) != expected) return false;
  if (content) write_draft(file_draft, *content);
  const Lock lock(*this, name);
  if (!lock || !is_same_file(before, status(name))) {
    try_remove(top_, file_draft, FileType::file);
    return false;
  }
  publish(name, content.has_value());
  return true;
}

void Side::replace(const std::string& name, const std::optional<SideContent>& content) {
  if (content) write_draft(file_draft, *content);
  publish(name, content.has_value());
}

Fd Side::make_folder(const std::string& name) const {
  if (Fd existing = folder(name)) return existing;
  Fd reached = folder("");
  for (const fs::path& part : fs::path(name)) {
    if (part.empty() || !reached) continue;
    const auto found = try_status(reached, part);
    if (found && found->type != FileType::directory && options_.is_private) try_remove(reached, part, FileType::file);
    try_create_directory(reached, part, status_of(reached).mode & 0777U);
    reached = try_open_beneath(reached, part, OpenAs::directory);
  }
  if (!reached) throw system_error("create " + (path_ / name).string());
  return reached;
}

void Side::remove_tree(const std::string& name) const {
  const std::string entry = name.ends_with('/') ? name.substr(0, name.size() - 1) : name;
  if (const Fd holder = folder(folder_of(entry))) remove_beneath(holder, last_part_of(entry), true);
}

void Side::remove_empty_folders(const std::string& name, std::size_t kept) const {
  for (std::string above = folder_of(name); above.size() > kept; above = folder_of(above)) {
    above.pop_back();
    if (!try_remove(folder(folder_of(above)), last_part_of(above), FileType::directory)) return;
  }
}

}  // namespace banyan
