#pragma once

#include <map>
#include <set>

#include "checkpoint/checkpoint.h"

// A control is a file that makes a program outside the sandbox run something unasked: the user's git, an editor, or
// an agent that Banyan does not host.
namespace banyan {

/// The numbers are stored: add to the end.
enum class ControlRole : std::uint8_t {
  project,  // of an editor or an agent
  config,   // git's, or one that it includes
  hook,
  hook_list,  // of a hook manager, such as lefthook.yml
  pointer,    // `.git` or `commondir`
  pending,    // of a stopped rebase or the like
};

struct ControlVersion {
  EntryKind kind = EntryKind::absent;
  std::uint32_t mode = 0;
  std::string bytes;  // a link's target; of a file that could not be read, only a mark that changes with it

  bool exists() const { return kind != EntryKind::absent; }
  bool is_link() const { return kind == EntryKind::link; }
  bool has_content() const { return kind == EntryKind::file || is_link(); }
  /// Whether it can be written again.
  bool is_held() const { return has_content() || !exists(); }
  /// Of the mode, only whether it is executable counts.
  bool operator==(const ControlVersion& other) const;
};

std::string pack_control_version(const ControlVersion& version);
ControlVersion unpack_control_version(std::string_view packed);

/// None if it cannot be read.
std::vector<fs::path> paths_in(const fs::path& folder);

/// For a canonical path. What lies behind a link is absent.
ControlVersion read_control(const fs::path& path);

/// Takes a file from one version to another, with the folders that it needs. False if it is not `from` any more.
bool replace_control(const fs::path& path, const ControlVersion& from, const ControlVersion& to);

struct Control {
  ControlRole role = ControlRole::project;
  ControlVersion version;
  fs::path git_dir;       // that it lies in, if any
  bool is_named = false;  // by a link or a setting, so it may have been there long before it was a control
};

/// Those of a scope at one moment.
struct Controls {
  std::map<fs::path, Control> files;
  std::set<fs::path> git_dirs;
  std::set<fs::path> hook_folders;
  std::vector<fs::path> templates;   // of `git init`
  std::vector<fs::path> unsearched;  // folders
};

}  // namespace banyan
