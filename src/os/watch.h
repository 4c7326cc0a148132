#pragma once

#include <functional>
#include <string_view>

#include "os/fd.h"

namespace banyan {

/// The kernel's reports of changes in directories.
class DirectoryWatcher {
 public:
  static constexpr int overflow = -1;

  /// `watch` is `overflow` if reports were lost. `name` is empty if the change is to the directory itself.
  using Report = std::function<void(int watch, std::string_view name)>;

  /// Without an instance from the kernel, every `add` fails.
  DirectoryWatcher();

  /// The same directory always gets the same number. Negative if the user's watches are used up.
  int add(const Fd& directory) const;
  void remove(int watch) const noexcept;

  /// Reports all that happened before this call.
  void drain(const Report& report) const;

  /// Readable while reports wait.
  int fd() const { return fd_.get(); }

 private:
  Fd fd_;
};

/// False on a file system that others can change behind the kernel's back, such as NFS or FUSE.
bool reports_all_changes(const Fd& directory);

}  // namespace banyan
