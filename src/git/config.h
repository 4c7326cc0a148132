#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/files.h"

namespace banyan {

struct GitConfigEntry {
  std::string key;    // `section.name` in lower case, without the subsection
  std::string value;  // "true" for a key that stands alone
  std::string subsection;

  bool operator==(const GitConfigEntry&) const = default;
};

/// Reads git's config syntax. Asking git would cost a process for each file, and a sandbox to run it in.
/// `sources` gets the part of the text that each entry came from.
std::vector<GitConfigEntry> parse_git_config(std::string_view text, std::vector<std::string_view>* sources = nullptr);

/// The text of a config with just these entries.
std::string format_git_config(const std::vector<GitConfigEntry>& entries);

/// Gives a key these values, or takes it out, and keeps all else as it is written.
std::string with_git_setting(std::string text, const std::string& key, const std::string& subsection,
                             const std::vector<std::string>& values);

/// The content of one of git's own small files; empty if it is missing, unreadable or no regular file.
std::string read_git_file(const fs::path& file);

}  // namespace banyan
