#include "network/remote_origins.h"

#include <algorithm>

#include "base/text.h"
#include "base/thread.h"
#include "git/remotes.h"
#include "git/repository.h"
#include "store/database.h"

namespace banyan {
namespace {

/// Those that `hosts_of_remotes` heeds.
bool leads_to_host(const GitConfigEntry& entry) {
  return entry.key.ends_with("url") || entry.key.ends_with("insteadof") || entry.key.ends_with(".proxy");
}

/// Without the remote's name, since renaming a remote does not make it the user's.
std::string address_in(const GitConfigEntry& entry) {
  return entry.key.ends_with("insteadof") ? entry.subsection + ' ' + entry.value : entry.value;
}

/// Empty if it is in none.
fs::path repository_of_root(const fs::path& root) {
  const auto repository = enclosing_repository(root);
  return repository ? repository->common_dir : fs::path();
}

const fs::path& place_on_mainline(const Root& root) {
  return root.mainline_path.empty() ? root.path : root.mainline_path;
}

/// Without the remotes that were carried out of a session's view.
std::vector<GitConfigEntry> host_settings_of(const fs::path& repository) {
  if (repository.empty()) return {};
  auto entries = parse_git_config(read_git_file(repository / "config"));
  std::erase_if(entries, [](const GitConfigEntry& entry) { return !leads_to_host(entry) || is_remote_address(entry); });
  std::ranges::move(users_remotes(repository), std::back_inserter(entries));
  return entries;
}

bool lists_address(std::string_view list, const GitConfigEntry& entry) {
  return std::ranges::count(split(list, '\0'), address_in(entry)) > 0;
}

}  // namespace

RemoteOrigins::RemoteOrigins(Database& database) : database_(database) {
  // A full disk must not keep the daemon from starting, and a row that stays open goes on guarding.
  for (const auto& session : database_.values("SELECT DISTINCT session FROM open_configs")) {
    run_and_log_failure([&] { note_new_addresses(session); });
  }
}

void RemoteOrigins::open(const SessionScope& session, bool under_landlock) {
  const std::lock_guard lock(mutex_);
  if (open_.contains(session.id())) return;
  for (const Root& root : session.scope().roots) {
    const fs::path& place = place_on_mainline(root);
    const bool may_make_repository = place == root.path && !repository_at(place);
    if (!root.writable || (!under_landlock && !may_make_repository)) continue;
    std::string known;
    for (const GitConfigEntry& entry : host_settings_of(repository_of_root(place))) known += address_in(entry) + '\0';
    database_.unsynced_transaction([&] {
      database_.write("INSERT OR IGNORE INTO open_configs",
                      {{"session", session.id()}, {"root", place}, {"known", known}});
    });
    open_.insert(session.id());
  }
}

void RemoteOrigins::close(const std::string& session) {
  const std::lock_guard lock(mutex_);
  if (open_.erase(session) > 0) note_new_addresses(session);
}

void RemoteOrigins::note_new_addresses(const std::string& session) {
  for (const Row& row : database_.query("SELECT root, known FROM open_configs WHERE session = ?", {session})) {
    for (const GitConfigEntry& entry : host_settings_of(repository_of_root(row.get("root")))) {
      if (lists_address(row.get("known"), entry)) continue;
      database_.execute("INSERT OR IGNORE INTO sessions_addresses (address) VALUES (?)", {address_in(entry)});
    }
  }
  database_.unsynced_transaction([&] { database_.execute("DELETE FROM open_configs WHERE session = ?", {session}); });
}

std::vector<std::vector<GitConfigEntry>> RemoteOrigins::users_settings(const Scope& scope) {
  const std::lock_guard lock(mutex_);
  std::vector<std::vector<GitConfigEntry>> all;
  std::map<fs::path, std::vector<std::string>> known_before;
  for (const Row& row : database_.query("SELECT root, known FROM open_configs")) {
    known_before[repository_of_root(row.get("root"))].push_back(row.get("known"));
  }
  for (const Root& root : scope.roots) {
    const fs::path repository = repository_of_root(place_on_mainline(root));
    const auto& before = known_before[repository];
    const auto is_sessions = [&](const GitConfigEntry& entry) {
      return !std::ranges::all_of(before, [&](const std::string& known) { return lists_address(known, entry); }) ||
             database_.value<int>("SELECT count(*) FROM sessions_addresses WHERE address = ?", {address_in(entry)}) > 0;
    };
    std::erase_if(all.emplace_back(host_settings_of(repository)), is_sessions);
  }
  return all;
}

}  // namespace banyan
