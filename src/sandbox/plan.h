#pragma once

#include <set>
#include <string>
#include <vector>

#include "sandbox/mount_table.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// Where a confined process finds Banyan's binary and its session's socket.
inline constexpr const char* confined_bin_directory = "/run/banyan/bin";
inline constexpr const char* confined_socket_directory = "/run/banyan/session";

/// `sandbox.network` says which: true, unset or false.
enum class NetworkAccess : std::uint8_t { open, guarded, off };
NetworkAccess network_access(const Settings& settings);

/// What a sandbox holds, whatever enforces it.
struct SandboxPlan {
  std::vector<Mount> mounts;  // outer ones first
  Environment env;
  NetworkAccess network = NetworkAccess::open;
  OwnSession own_session = OwnSession::no;
  std::vector<std::string> warnings;  // what is missing or unprotected, against what the user would expect
  std::set<fs::path> held_files;      // the sandbox keeps a lock on each while it lives
  std::set<fs::path> views;           // the folders of the git views that it has
};

/// Plans the sandbox of a command with this environment. Creates the private caches that it names.
SandboxPlan plan_sandbox(const SandboxPolicy& policy, const Environment& env, bool for_landlock,
                         const fs::path& cwd = {});

/// The canonical paths that this or another session can write, git directories aside.
std::vector<fs::path> untrusted_paths(const SandboxPolicy& policy);

/// Banyan's own directories, canonical.
std::vector<fs::path> own_directories(const SandboxPolicy& policy);

}  // namespace banyan
