#pragma once

#include <string_view>

namespace banyan {

/// While it lives, its thread may open no file and start no process. For a lock that all workspaces share, such as the
/// store's, which one slow disk must not hold. Bans nest.
class FileBan {
 public:
  FileBan();
  FileBan(const FileBan&) = delete;
  FileBan& operator=(const FileBan&) = delete;
  ~FileBan();

  /// Throws `std::logic_error` under a ban, so that any test which gets there fails.
  static void check(std::string_view file);
};

}  // namespace banyan
