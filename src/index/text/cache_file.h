#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "os/files.h"

namespace banyan {

struct ContentHash {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const ContentHash&) const = default;
};

ContentHash hash_content(std::string_view bytes);

/// Writes arrays of plain values, each with its size and checksum. The file is not synced: one that a crash has
/// damaged fails its checksums and is made again. Its format's version belongs in its directory's name.
class CacheWriter {
 public:
  explicit CacheWriter(fs::path file);
  ~CacheWriter();

  template <class T>
  void write(const std::vector<T>& items) {
    write_bytes({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
  }

  void commit();

 private:
  void write_bytes(std::string_view bytes);

  fs::path file_;
  fs::path draft_;
  Fd output_;
};

/// Throws `Error` if the file is missing or damaged. Marks it as recently used.
class CacheReader {
 public:
  explicit CacheReader(const fs::path& file);

  template <class T>
  void read(std::vector<T>& items) {
    items.resize(next_size() / sizeof(T));
    read_bytes({reinterpret_cast<char*>(items.data()), items.size() * sizeof(T)});
  }

 private:
  std::size_t next_size();
  void read_bytes(std::span<char> bytes);

  Fd input_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
  ContentHash expected_;
};

/// Deletes the files in a directory that nobody has read or written for a month.
void prune_cache(const fs::path& directory);

}  // namespace banyan
