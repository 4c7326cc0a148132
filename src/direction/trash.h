#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "os/directories.h"

namespace banyan {

/// Where the directions' directories lie. It need not exist.
fs::path directions_folder(const Directories& directories);

/// Deletes directions' directories in the background, at idle priority. Each is first renamed, and that name is all the
/// record there is, so the next daemon goes on where this one stopped. The daemon has one.
class Trash {
 public:
  /// `forget` is told of each directory that has gone, to drop what is kept in memory of it.
  Trash(const Directories& directories, std::function<void(const fs::path&)> forget);

  /// Its path is free when this returns.
  void put(const fs::path& directory);

  /// A sentence for each that could not be deleted. They are tried again with the next one.
  std::vector<std::string> failures() const;

 private:
  std::vector<fs::path> contents() const;
  void start();
  void work(const std::stop_token& stop);

  const fs::path folder_;
  const std::function<void(const fs::path&)> forget_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<fs::path> gone_;
  std::vector<std::string> failures_;
  std::jthread worker_;
};

}  // namespace banyan
