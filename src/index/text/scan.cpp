#include "index/text/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/parallel.h"

namespace banyan {
namespace {

constexpr std::size_t files_per_turn = 32;

struct ScanBatch {
  std::size_t number;
  std::size_t group;
  std::size_t first;
  std::size_t end;
};

/// One thread's means of reading.
class Scanner {
 public:
  Scanner(const FileSet& files, const TextPattern& pattern, std::function<void(std::string)> omit)
      : files_(files), matcher_(pattern), omit_(std::move(omit)) {}

  const LineMatcher& matcher() const { return matcher_; }

  void read(std::size_t group, std::size_t file, const std::function<void(std::string_view, std::size_t)>& use) {
    try {
      reader_.with_text(files_[group], file, matcher_, use);
    } catch (const Error& error) {
      omit_(fmt::format("{} ({})", files_[group].label(file), error.what()));
    }
  }

 private:
  const FileSet& files_;
  const LineMatcher matcher_;
  ContentReader reader_;
  std::function<void(std::string)> omit_;
};

void scan_in_batches(const FileSet& files, const TextPattern& pattern, Omissions& omissions,
                     const std::stop_token& stop, const std::function<void(Scanner&, const ScanBatch&)>& scan) {
  std::vector<ScanBatch> batches;
  for (std::size_t group = 0; group < files.size(); ++group) {
    const std::size_t count = files[group].files.size();
    for (std::size_t first = 0; first < count; first += files_per_turn) {
      batches.push_back({batches.size(), group, first, std::min(first + files_per_turn, count)});
    }
  }
  std::mutex omitting;
  in_parallel(batches.size(), [&](const NextJob& next) {
    Scanner scanner(files, pattern, [&](std::string reason) {
      const std::lock_guard lock(omitting);
      omissions.add(std::move(reason));
    });
    for (auto job = next(); job && !stop.stop_requested(); job = next()) scan(scanner, batches[*job]);
  });
  throw_if_stopped(stop);
}

/// Puts the batches' outputs back in order, and gathers small ones.
class OrderedOutput {
 public:
  explicit OrderedOutput(const std::function<void(std::string_view)>& emit) : emit_(emit) {}

  void add(std::size_t number, std::string text, const std::stop_token& stop) {
    constexpr std::size_t most_held = 16 << 20;
    constexpr std::size_t worth_sending = 48 << 10;
    std::unique_lock lock(mutex_);
    if (!advanced_.wait(lock, stop, [&] { return number == next_ || held_ < most_held; })) return;
    held_ += text.size();
    waiting_.emplace(number, std::move(text));
    if (sending_) return;
    // The lock is let go while sending, so that the other threads scan on.
    sending_ = true;
    while (auto ready = waiting_.extract(next_)) {
      held_ -= ready.mapped().size();
      lock.unlock();
      gathered_ += ready.mapped();
      if (gathered_.size() >= worth_sending) flush();
      lock.lock();
      ++next_;
      advanced_.notify_all();
    }
    sending_ = false;
  }

  void flush() {
    if (!gathered_.empty()) emit_(gathered_);
    gathered_.clear();
  }

 private:
  const std::function<void(std::string_view)>& emit_;
  std::mutex mutex_;
  std::condition_variable_any advanced_;
  std::map<std::size_t, std::string> waiting_;
  std::size_t next_ = 0;
  std::size_t held_ = 0;
  bool sending_ = false;
  std::string gathered_;
};

}  // namespace

MatchCounts count_matches(const FileSet& files, const TextPattern& pattern, Omissions& omissions,
                          const std::stop_token& stop) {
  MatchCounts counts;
  for (const FileGroup& group : files) counts.emplace_back(group.files.size());
  scan_in_batches(files, pattern, omissions, stop, [&](Scanner& scanner, const ScanBatch& batch) {
    for (std::size_t file = batch.first; file < batch.end; ++file) {
      std::uint32_t& count = counts[batch.group][file];
      scanner.read(batch.group, file, [&](std::string_view text, std::size_t) {
        scanner.matcher().for_each_match(text, [&](std::string_view) { return ++count != 0; });
      });
    }
  });
  return counts;
}

std::size_t stream_matches(const FileSet& files, const TextPattern& pattern, MatchFormat format,
                           const std::function<void(std::string_view)>& emit, Omissions& omissions,
                           const std::stop_token& stop) {
  OrderedOutput ordered(emit);
  std::atomic<std::size_t> total = 0;
  scan_in_batches(files, pattern, omissions, stop, [&](Scanner& scanner, const ScanBatch& batch) {
    std::string output;
    std::size_t count = 0;
    for (std::size_t file = batch.first; file < batch.end; ++file) {
      std::string label;
      scanner.read(batch.group, file, [&](std::string_view text, std::size_t number) {
        const char* counted = text.begin();
        scanner.matcher().for_each_match(text, [&](std::string_view line) {
          if (label.empty()) label = files[batch.group].label(file);
          number += count_newlines({std::exchange(counted, line.begin()), line.begin()});
          format(output, label, number, line);
          ++count;
          return true;
        });
      });
    }
    total += count;
    ordered.add(batch.number, std::move(output), stop);
  });
  ordered.flush();
  return total;
}

}  // namespace banyan
