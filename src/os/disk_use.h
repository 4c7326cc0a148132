#pragma once

#include <filesystem>
#include <set>
#include <stop_token>

namespace banyan {

/// Counts the blocks of folders, each only once. Reflinks count in full, since the kernel does not say what they share.
class DiskUse {
 public:
  explicit DiskUse(std::stop_token stop) : stop_(std::move(stop)) {}

  /// Without the folders that were added before, and those that are being deleted.
  std::uint64_t add(const std::filesystem::path& folder);

 private:
  std::stop_token stop_;
  std::set<std::filesystem::path> counted_;
};

}  // namespace banyan
