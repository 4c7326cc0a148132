#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "os/files.h"

namespace banyan {

enum class MountKind {
  read,
  write,
  scratch,    // an empty directory whose content ends with the process
  sealed,     // an empty directory that cannot be written
  null_file,  // reads as empty and discards what is written
  link,
  devices,
  processes,
};

struct Mount {
  MountKind kind = MountKind::read;
  fs::path path;    // holds no link, bar its last part for `link`
  fs::path source;  // what is shown there, or the target of a link
  /// Inside a writable directory, neither it nor a directory above it can be renamed. Renaming moves a mount
  /// aside, after which the path could be made anew with other content.
  bool anchored = false;
  bool may_vanish = false;  // it is no fault if the source has gone by the time the sandbox starts

  bool shows_host() const { return (kind == MountKind::read || kind == MountKind::write) && source == path; }
};

/// The innermost mount that holds `path`, if any.
const Mount* covering_mount(const std::vector<Mount>& mounts, const fs::path& path);

/// Mounts by their paths, so that finding the one that holds a path takes no longer with hundreds of them.
using MountsByPath = std::map<std::string, Mount, std::less<>>;

/// Collects what a sandbox shows. An inner mount overrides an outer one, and a later one replaces its equal.
///
/// Everything is mounted at its canonical path, and the links that lead there are made again, so that one file
/// never has two mounts with different access.
class MountTable {
 public:
  /// Takes the directories that the session can write, and those that others can, all canonical.
  MountTable(std::vector<fs::path> writable, std::vector<fs::path> untrusted);

  bool session_can_write(const fs::path& path) const;
  /// Whether no session at all can write it.
  bool is_trusted(const fs::path& path) const { return untrusted_around(path).empty(); }

  /// The canonical form of a path, whose end need not exist. Nothing if it leads through a link that the session can
  /// write, or out of another session's directory through a link in there. The other links on the way become part of
  /// the sandbox.
  std::optional<fs::path> resolve(const fs::path& path);

  void add(Mount mount);

  /// Makes an existing path readable, unless the sandbox shows it already.
  void reveal(const fs::path& path);
  /// Takes away the right to write a canonical path, if the sandbox gives it.
  void protect(const fs::path& path, bool anchored = true);
  /// Covers a canonical path, if the sandbox shows it.
  void conceal(const fs::path& path, MountKind directory_kind = MountKind::sealed);
  /// The same with all that was to be shown beneath it, and with a read-only stand-in unless that is empty.
  void cover(const fs::path& path, const fs::path& stand_in);

  const Mount* covering(const fs::path& path) const;
  bool shows(const fs::path& path) const;
  bool allows_writing(const fs::path& path) const;

  /// Outer mounts first, without those that change nothing.
  std::vector<Mount> finish() const;

 private:
  /// The innermost directory around `path` that any session can write; empty if there is none.
  fs::path untrusted_around(const fs::path& path) const;
  std::optional<fs::path> follow(const fs::path& path, int& links_left);

  std::vector<fs::path> writable_;
  std::vector<fs::path> untrusted_;  // includes `writable_`
  MountsByPath mounts_;
  std::map<fs::path, fs::path> links_;
  std::unordered_set<std::string> no_links_;  // most paths start with the same few folders
};

}  // namespace banyan
