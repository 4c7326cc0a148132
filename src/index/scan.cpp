#include "index/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <future>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "files/encoding.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::size_t scan_buffer_size = 1 << 20;
constexpr std::uint64_t largest_searched_file = 256'000'000;
constexpr std::uint64_t largest_file_searched_beside_others = 16'000'000;
constexpr std::size_t files_per_turn = 32;

struct ScanBatch {
  std::size_t group;
  std::size_t first;
  std::size_t end;
};

std::vector<ScanBatch> scan_batches(const FileSet& files) {
  std::vector<ScanBatch> batches;
  for (std::size_t group = 0; group < files.size(); ++group) {
    const std::size_t count = files[group].files.size();
    for (std::size_t first = 0; first < count; first += files_per_turn) {
      batches.push_back({group, first, std::min(first + files_per_turn, count)});
    }
  }
  return batches;
}

std::uint32_t count_lines(const LineMatcher& matcher, std::string_view bytes) {
  std::string storage;
  std::uint32_t count = 0;
  matcher.for_each_match(matcher.searchable(bytes, storage), [&](const LineMatch&) { return ++count != 0; });
  return count;
}

}  // namespace

void ContentReader::with_content(const FileGroup& group, std::size_t file,
                                 const std::function<void(std::string_view)>& use) {
  if (group.files[file].is_link) return;
  const Fd input = try_open_beneath(group.directory, group.files[file].path, OpenAs::input);
  if (!input && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)) return;
  if (!input) throw Error(ErrorKind::failed, std::generic_category().message(errno));
  const FileStatus status = status_of(input);
  if (status.type != FileType::file) return;

  const std::size_t wanted = std::min<std::uint64_t>(status.size, scan_buffer_size);
  if (buffer_.size() < wanted) buffer_.resize(wanted);
  const std::string_view start(buffer_.data(), read_at(input, 0, {buffer_.data(), wanted}));
  if (examine_start(start).encoding == Encoding::binary) return;
  if (status.size <= scan_buffer_size) return use(start);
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
  use(whole);
}

MatchCounts count_matches(const FileSet& files, const TextPattern& pattern, Omissions& omissions,
                          const std::stop_token& stop) {
  MatchCounts counts;
  for (const FileGroup& group : files) counts.emplace_back(group.files.size());
  const auto batches = scan_batches(files);
  std::atomic<std::size_t> next_batch = 0;
  std::mutex omitting;

  const auto work = [&] {
    const LineMatcher matcher(pattern);
    ContentReader reader;
    for (std::size_t index = next_batch++; index < batches.size(); index = next_batch++) {
      const ScanBatch& batch = batches[index];
      for (std::size_t file = batch.first; file < batch.end && !stop.stop_requested(); ++file) {
        std::uint32_t& count = counts[batch.group][file];
        try {
          reader.with_content(files[batch.group], file,
                              [&](std::string_view bytes) { count = count_lines(matcher, bytes); });
        } catch (const Error& error) {
          const std::lock_guard lock(omitting);
          omissions.add(fmt::format("{} ({})", files[batch.group].label(file), error.what()));
        }
      }
    }
  };
  const auto threads = std::min<std::size_t>({std::thread::hardware_concurrency(), batches.size(), 12});
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (auto& helper : helpers) helper.get();
  if (stop.stop_requested()) throw Error(ErrorKind::cancelled, "cancelled");
  return counts;
}

}  // namespace banyan
