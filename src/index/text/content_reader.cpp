#include "index/text/content_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "files/charset.h"
#include "files/encoding.h"

namespace banyan {
namespace {

constexpr std::size_t scan_buffer_size = 1 << 20;
constexpr std::uint64_t largest_searched_file = 256'000'000;
constexpr std::uint64_t largest_file_searched_beside_others = 16'000'000;

std::string_view prefix_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

}  // namespace

Fd ContentReader::open_listed(const FileGroup& group, std::size_t file) {
  if (group.files[file].is_link) return {};
  const std::string& path = group.files[file].path;
  const std::string_view prefix = prefix_of(path);
  const auto is_open = [&] { return group_ == &group && prefix_ == prefix && directory_; };
  constexpr std::size_t worth_a_handle = 4;
  if (!is_open() && file + worth_a_handle < group.files.size() &&
      prefix_of(group.files[file + worth_a_handle].path) == prefix) {
    group_ = &group;
    prefix_ = prefix;
    directory_ = try_open_beneath(group.directory, prefix_, OpenAs::handle);
  }
  Fd input = is_open() ? try_open_beneath(directory_, path.substr(prefix.size()), OpenAs::input)
                       : try_open_beneath(group.directory, path, OpenAs::input);
  if (input || means_gone(errno)) return input;
  throw Error(ErrorKind::failed, std::generic_category().message(errno));
}

std::string_view ContentReader::read(const Fd& input, std::uint64_t offset, std::size_t size) {
  if (buffer_.size() < size) buffer_.resize(size);
  return {buffer_.data(), read_at(input, offset, {buffer_.data(), size})};
}

ContentReader::Outcome ContentReader::with_content(const FileGroup& group, std::size_t file,
                                                   const std::function<void(std::string_view)>& use) {
  const Fd input = open_listed(group, file);
  if (!input) return {};
  const FileStatus status = status_of(input);
  if (status.type != FileType::file) return {status};

  const std::string_view start = read(input, 0, std::min<std::uint64_t>(status.size, scan_buffer_size));
  const std::string& declared = group.files[file].encoding;
  const FileStart form = examine_start(start, declared);
  if (form.binary) return {status, true};
  const auto use_bytes = [&](std::string_view bytes) {
    if (declared.empty() || form.charset.empty()) return use(bytes);
    use(Charset(form.charset).decode(bytes.substr(form.bom_size)));
  };
  if (status.size <= scan_buffer_size) {
    use_bytes(start);
    return {status};
  }
  if (status.size > largest_searched_file) {
    throw Error(ErrorKind::refused,
                fmt::format("over {}; search it with run_command", human_size(largest_searched_file)));
  }

  // Large files take turns, which bounds memory whatever the number of threads and searches.
  static std::mutex large_file_turn;
  std::unique_lock turn(large_file_turn, std::defer_lock);
  if (status.size > largest_file_searched_beside_others) turn.lock();
  std::string whole(status.size, '\0');
  whole.resize(read_at(input, 0, whole));
  use_bytes(whole);
  return {status};
}

void ContentReader::with_text(const FileGroup& group, std::size_t file, const LineMatcher& matcher,
                              const std::function<void(std::string_view, std::size_t)>& use) {
  const ListedFile& listed = group.files[file];
  const Fd input = listed.parts.empty() ? Fd() : open_listed(group, file);
  // If the file is being written, the parts may no longer begin at lines.
  if (input && status_of(input).changed_ns == listed.changed_ns) {
    for (const TextPart& part : listed.parts) use(read(input, part.offset, part.size), part.first_line);
    return;
  }
  std::string storage;
  with_content(group, file, [&](std::string_view bytes) { use(matcher.searchable(bytes, storage), 1); });
}

}  // namespace banyan
