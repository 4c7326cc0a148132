#pragma once

#include "scope/location.h"
#include "settings/settings.h"

namespace banyan {

enum class Check { diagnostics, test };

struct CheckCommand {
  std::string command;       // for a shell in the project's directory; more arguments can follow it
  std::string source;        // the file that it was taken from
  fs::path build_directory;  // which paths in its output may be relative to; may be empty
};

/// The directory's `.banyan.toml`; empty if it has none.
Settings project_settings(const Boundary& boundary, const fs::path& directory);
/// For one that no boundary reaches, such as the mainline's from a direction.
Settings project_settings(const Fd& file, const std::string& label);

/// From the directory's `.banyan.toml`, else from the first manifest that yields one. Throws if none does.
CheckCommand check_command(const Boundary& boundary, const fs::path& directory, Check check);

}  // namespace banyan
