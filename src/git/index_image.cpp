#include "git/index_image.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/text.h"
#include "git/objects/id_hasher.h"
#include "os/file_times.h"

namespace banyan {
namespace {

constexpr std::size_t index_header_size = 12;
constexpr std::size_t bytes_before_id = 40;
constexpr std::size_t bytes_before_modified = 8;

/// Each ends in a slash, but for the top, which is empty.
using Folders = std::set<std::string, std::less<>>;

void add_folders_above(std::string_view path, Folders& folders) {
  folders.emplace();
  for (const std::string& folder : folders_above(path)) folders.insert(folder + '/');
}

/// The extension that remembers each folder's tree, with those of some folders marked as unknown.
std::string without_trees_of(const Folders& folders, std::string_view extension, std::size_t id_size) {
  struct OpenFolder {
    std::size_t path_size;
    std::int64_t inner_ones_left;
  };
  std::vector<OpenFolder> around;
  std::string path;
  std::string result;
  for (BinaryReader input(extension, "index"); !input.rest().empty();) {
    const std::string_view name = input.take(input.rest().find('\0'));
    input.take(1);
    const std::string_view counts = input.take(input.rest().find('\n'));
    input.take(1);
    const std::string_view id = input.take(counts.starts_with('-') ? 0 : id_size);
    const std::string_view inner_ones = counts.substr(counts.find(' ') + 1);
    while (!around.empty() && around.back().inner_ones_left <= 0) around.pop_back();
    path.resize(around.empty() ? 0 : around.back().path_size);
    if (!around.empty()) {
      path.append(name).push_back('/');
      --around.back().inner_ones_left;
    }
    around.push_back({path.size(), leading_number(inner_ones)});
    result.append(name).push_back('\0');
    if (folders.contains(path)) {
      result.append("-1 ").append(inner_ones).append("\n");
    } else {
      result.append(counts).append("\n").append(id);
    }
  }
  return result;
}

void append_index_extension(std::string& bytes, std::string_view name, std::string_view content) {
  if (content.empty()) return;
  append_big_endian(bytes.append(name), content.size(), 4);
  bytes += content;
}

}  // namespace

IndexImage::IndexImage(std::string bytes, std::size_t id_size, std::int64_t modified_ns, const ReadBeside& read_beside)
    : bytes_(std::move(bytes)), id_size_(id_size), modified_ns_(modified_ns) {
  if (find_entries()) return;
  bytes_ = format_index(parse_index(bytes_, id_size, read_beside), id_size, INT64_MAX);
  find_entries();
  can_be_edited_ = false;
}

IndexImage IndexImage::read(const fs::path& git_dir, std::size_t id_size) {
  // Its time first: with an earlier one, entries are only doubted.
  const std::int64_t modified_ns = try_followed_status(git_dir / "index").value_or(FileStatus()).modified_ns;
  return {read_index_file(git_dir / "index"), id_size, modified_ns, files_in(git_dir)};
}

bool IndexImage::find_entries() {
  if (!bytes_.starts_with("DIRC") || (number_at(4, 4) != 2 && number_at(4, 4) != 3)) return false;
  BinaryReader input(bytes_, "index");
  input.take(index_header_size);
  starts_.assign(1, index_header_size);
  for (std::uint32_t left = number_at(8, 4); left > 0; --left) {
    const std::uint32_t start = starts_.back();
    const std::size_t end_of_path = static_cast<std::size_t>(path_at(start).end() - bytes_.data()) - start;
    starts_.push_back(start + input.take(end_of_path + 8 - (end_of_path % 8)).size());
  }
  while (input.rest().size() > id_size_) {
    const std::string_view name = input.take(4);
    const std::string_view content = input.take(input.big_endian(4));
    if (name == "link") return false;
    if (name == "TREE") cached_trees_ = content;
    if (name == "REUC") resolved_conflicts_ = content;
    is_sparse_ |= name == "sdir";
    // The last three only save time, and git makes them again.
    can_be_edited_ &= name == "TREE" || name == "REUC" || name == "EOIE" || name == "IEOT" || name == "FSMN";
  }
  return true;
}

std::uint32_t IndexImage::number_at(std::size_t offset, std::size_t size) const {
  BinaryReader input(bytes_, "index");
  input.take(offset);
  return input.big_endian(size);
}

std::uint32_t IndexImage::flags_at(std::uint32_t start) const {
  return number_at(start + bytes_before_id + id_size_, 2);
}

std::string_view IndexImage::path_at(std::uint32_t start) const {
  BinaryReader input(bytes_, "index");
  input.take(start + bytes_before_id + id_size_ + ((flags_at(start) & index_extended_bit) != 0 ? 4 : 2));
  return input.take(input.rest().find('\0'));
}

std::size_t IndexImage::first_from(std::string_view path) const {
  const std::span entries(starts_.data(), count());
  return std::ranges::lower_bound(entries, path, {}, [&](std::uint32_t start) { return path_at(start); }) -
         entries.begin();
}

IndexEntry IndexImage::entry_at(std::uint32_t start) const {
  BinaryReader input(std::string_view(bytes_).substr(start), "index");
  return read_index_entry(input, 3, id_size_, {});
}

bool IndexImage::needs_its_time(const Fd& work_tree) const {
  constexpr std::int64_t second_ns = 1'000'000'000;
  return std::any_of(starts_.begin(), starts_.end() - 1, [&](std::uint32_t start) {
    if (number_at(start + bytes_before_modified, 4) < modified_ns_ / second_ns) return false;
    const IndexEntry entry = entry_at(start);
    const auto file = try_status(work_tree, entry.path);
    return file && file->modified_ns / second_ns == entry.modified_second() &&
           (!entry.has_seen(*file) || file->modified_ns >= modified_ns_);
  });
}

std::vector<std::string> IndexImage::conflicted_paths() const {
  std::vector<std::string> paths;
  for (const std::uint32_t start : std::span(starts_.data(), count())) {
    if ((flags_at(start) & index_stage_bits) != 0 && (paths.empty() || paths.back() != path_at(start)))
      paths.emplace_back(path_at(start));
  }
  return paths;
}

IndexEntries IndexImage::part_for(const std::vector<std::string>& paths) const {
  std::set<std::size_t> numbers;
  const auto add = [&](std::string_view path, bool with_all_beneath) {
    for (std::size_t at = first_from(path); at < count(); ++at) {
      const std::string_view found = path_at(starts_[at]);
      if (with_all_beneath ? !found.starts_with(path) : found != path) break;
      numbers.insert(at);
    }
  };
  Folders folders;
  for (const std::string& path : paths) {
    add(path, false);
    add(path + '/', true);
    add_folders_above(path, folders);
  }
  for (const std::string& folder : folders) {
    add(std::string_view(folder).substr(0, folder.size() - 1), false);
    for (const char* name : {"", ".gitattributes", ".gitignore", ".gitmodules"}) add(folder + name, false);
  }
  IndexEntries part;
  part.reserve(numbers.size());
  for (const std::size_t at : numbers) part.push_back(entry_at(starts_[at]));
  return part;
}

std::string IndexImage::with(const IndexEntries& part, const IndexEntries& after) const {
  std::set<std::string_view> paths;
  for (const IndexEntries* entries : {&part, &after}) {
    for (const IndexEntry& entry : *entries) paths.insert(entry.path);
  }
  std::string result(index_header_size, '\0');
  result.reserve(bytes_.size() + (after.size() * 256));
  std::size_t total = after.size();
  std::size_t next = 0;
  const auto keep_until = [&](std::size_t end) {
    if (end <= next) return;
    result.append(bytes_, starts_[next], starts_[end] - starts_[next]);
    total += end - std::exchange(next, end);
  };
  auto added = after.begin();
  for (const std::string_view path : paths) {
    keep_until(first_from(path));
    while (next < count() && path_at(starts_[next]) == path) ++next;
    for (; added != after.end() && added->path == path; ++added) append_index_entry(result, *added, id_size_);
  }
  if (added != after.end()) throw BinaryReader({}, "index").damaged();
  keep_until(count());

  const std::uint32_t version = std::ranges::any_of(after, &IndexEntry::is_extended) ? 3 : number_at(4, 4);
  result.replace(0, index_header_size, index_header(version, total));
  Folders changed;
  for (const std::string& path : differing_paths(part, after)) add_folders_above(path, changed);
  append_index_extension(result, "TREE", without_trees_of(changed, cached_trees_, id_size_));
  append_index_extension(result, "REUC", resolved_conflicts_);
  result += IdHasher(id_size_).add(result).finish();
  return result;
}

}  // namespace banyan
