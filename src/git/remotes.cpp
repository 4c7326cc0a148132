#include "git/remotes.h"

#include <algorithm>
#include <functional>

#include "base/text.h"

namespace banyan {
namespace {

std::vector<GitConfigEntry> remote_addresses_in(std::string_view config) {
  std::vector<GitConfigEntry> entries = parse_git_config(config);
  std::erase_if(entries, std::not_fn(is_remote_address));
  return entries;
}

bool is_listed_address(std::string_view list, const std::string& address) {
  return std::ranges::count(split(list, '\0'), address) > 0;
}

}  // namespace

bool is_remote_address(const GitConfigEntry& entry) {
  return entry.key == "remote.url" || entry.key == "remote.pushurl" || entry.key == "submodule.url";
}

std::vector<GitConfigEntry> users_remotes(const fs::path& common_dir) {
  // In this order, since an address is listed before it is written.
  std::vector<GitConfigEntry> remotes = remote_addresses_in(read_git_file(common_dir / "config"));
  const std::string list = read_file(common_dir / sessions_addresses_file).value_or("");
  std::erase_if(remotes, [&](const GitConfigEntry& entry) { return is_listed_address(list, entry.value); });
  return remotes;
}

std::vector<std::string> sessions_addresses_of(const fs::path& common_dir, std::string_view remote) {
  const std::vector<GitConfigEntry> remotes = remote_addresses_in(read_git_file(common_dir / "config"));
  const std::string list = read_file(common_dir / sessions_addresses_file).value_or("");
  std::vector<std::string> addresses;
  for (const GitConfigEntry& entry : remotes) {
    if (entry.key.starts_with("remote.") && entry.subsection == remote && is_listed_address(list, entry.value)) {
      addresses.push_back(entry.value);
    }
  }
  return addresses;
}

void note_sessions_remotes(const fs::path& common_dir, std::string_view before, std::string_view after) {
  const fs::path file = common_dir / sessions_addresses_file;
  const std::vector<GitConfigEntry> known = remote_addresses_in(before);
  const std::string earlier = read_file(file).value_or("");
  std::string list = earlier;
  for (const GitConfigEntry& entry : remote_addresses_in(after)) {
    if (std::ranges::count(known, entry.value, &GitConfigEntry::value) > 0) continue;
    if (!is_listed_address(list, entry.value)) list += entry.value + '\0';
  }
  if (list != earlier) replace_file(file, list);
}

}  // namespace banyan
