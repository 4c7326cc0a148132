#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "os/directories.h"
#include "os/handles.h"
#include "scope/scope.h"

namespace banyan {

enum class Intent {
  read,
  write,   // the content: a final link is followed
  rename,  // the name and all beneath it, to move or remove: a final link is the thing itself
};

/// A place that the boundary allows. It need not exist.
///
/// Its path holds no link, and each open forbids the kernel to follow one or to leave the root. So what is opened is
/// what was checked: a link that is swapped in meanwhile makes the open fail.
class Location {
 public:
  /// Canonical. To show it, or as a sandboxed command's directory; never to open it.
  const fs::path& path() const { return path_; }
  /// `root:path`.
  const std::string& label() const { return label_; }
  std::string name() const { return path_.filename(); }
  /// What the caller must be told about how the path was understood; mostly nothing.
  const std::string& notice() const { return notice_; }

  /// Nothing if there is no such file.
  std::optional<FileStatus> status() const;
  /// Throws if there is no such file.
  FileStatus existing() const;

  /// A regular file, for input.
  Fd open_file() const;
  Fd open_directory() const;
  /// The directory that holds it, to change it. Not for the intent `read`.
  Fd open_parent() const;
  /// `open_parent`, creating the directories that are missing.
  Fd make_parent(mode_t umask) const;

 private:
  friend class Boundary;
  Location() = default;

  Fd try_open(const fs::path& path, OpenAs purpose) const;
  Error failure(const std::string& action) const;

  fs::path base_;  // the root or the widened boundary that holds it
  fs::path path_;
  Intent intent_ = Intent::read;
  std::string label_;
  std::string notice_;
  std::string hint_if_missing_;
};

/// What the setting `sandbox.hide` keeps from an agent. All paths are canonical.
struct HiddenFiles {
  /// Whether a pattern takes it or a folder above it, whether or not it exists.
  std::function<bool(const fs::path& path, bool is_directory)> matches;
  std::vector<fs::path> paths;  // the outermost that exist, and what the links among them lead to
};

/// What Banyan's own tools may touch, and the only way for one to get at a file.
class Boundary {
 public:
  Boundary(Scope scope, const Directories& directories, Caller caller, std::shared_ptr<const HiddenFiles> hidden = {});

  const Scope& scope() const { return scope_; }
  const Caller& caller() const { return caller_; }

  /// Takes `a.ts`, `root:a.ts`, `@root:/a.ts`, `/abs/a.ts` and `~/a.ts`. Throws unless the intent is allowed there.
  Location locate(std::string_view typed, Intent intent) const;

  /// Whether a canonical path is Banyan's own or the kernel's, and so out of reach whatever holds it.
  bool is_reserved(const fs::path& path) const;

  /// Null for the user's own commands, and while no pattern is set.
  const std::shared_ptr<const HiddenFiles>& hidden() const { return hidden_; }
  bool hides(const fs::path& path) const;

 private:
  struct Resolved {
    fs::path path;
    bool through_link = false;
    bool through_git = false;
  };

  fs::path expand(std::string_view typed, Location& location) const;
  Resolved resolve(const fs::path& path, bool follow_last, std::string_view typed) const;
  void require_writable(const Location& location, const Resolved& resolved) const;
  void require_movable(const Location& location) const;

  Scope scope_;
  Caller caller_;
  std::vector<fs::path> reserved_;
  std::shared_ptr<const HiddenFiles> hidden_;
};

/// In any case, since some file systems ignore it.
bool is_git_name(std::string_view name);

}  // namespace banyan
