#include "session/session.h"

#include <algorithm>
#include <ranges>

#include "base/ids.h"
#include "direction/directions.h"
#include "direction/refs/ref_exchange.h"
#include "index/file_table.h"
#include "index/git_runner.h"
#include "session/drift.h"

namespace banyan {
namespace {

class ToolSocket : public SessionPart {
 public:
  // A directory of its own each time, so that a socket which is being closed cannot take its successor along.
  explicit ToolSocket(Session& session)
      : path(private_directory(session.host().directories.runtime / "sessions" / new_id('t')) / "socket"),
        server_(session.host().serve_tools(session.weak_from_this(), path)) {}

  void stop() override {
    server_->stop();
    std::error_code already_gone;
    fs::remove_all(path.parent_path(), already_gone);
  }

  const fs::path path;

 private:
  std::shared_ptr<SessionPart> server_;
};

Settings settings_in(const std::optional<Workspace>& workspace, const Directories& directories) {
  return Settings::of_user(directories, workspace ? workspace->name : "");
}

std::vector<fs::path> untrusted_for(const SessionRecord& record, const Workspace* workspace, Database& database) {
  std::vector<fs::path> paths = Directions(database).written_by_sessions(workspace);
  for (const Root& root : record.scope.roots) {
    const bool is_saved = workspace != nullptr && workspace->root_with_id(root.project_id) != nullptr;
    // Narrowing forgets what the wider session can write.
    if (root.writable || (record.narrowed && !is_saved)) paths.push_back(root.path);
  }
  return paths;
}

}  // namespace

Session::Session(SessionHost& host, SessionRecord record, Caller caller)
    : host_(host), record_(std::move(record)), caller_(std::move(caller)) {}

Caller Session::caller() const {
  const std::lock_guard lock(mutex_);
  return caller_;
}

void Session::set_caller(Caller caller) {
  const std::lock_guard lock(mutex_);
  caller_ = std::move(caller);
}

void Session::require_fresh() const {
  if (const auto cause = staleness(record_, host_.database)) throw Error(*cause);
}

Settings Session::settings() const {
  return settings_in(Workspaces(host_.database).with_id(record_.workspace_id), host_.directories);
}

SandboxPolicy Session::sandbox_policy() const {
  const auto workspace = Workspaces(host_.database).with_id(record_.workspace_id);
  SandboxPolicy policy{.scope = scope(),
                       .caller = caller(),
                       .directories = host_.directories,
                       .settings = settings_in(workspace, host_.directories),
                       .enabled = record_.sandboxed,
                       .narrowed = record_.narrowed};
  policy.untrusted = untrusted_for(record_, workspace ? &*workspace : nullptr, host_.database);
  if (record_.direction_id.empty()) return policy;
  const auto direction = Directions(host_.database).with_id(record_.direction_id);
  if (!direction) throw Error(staleness(record_, host_.database).value());
  policy.direction = layout_of(*direction, policy);
  for (GitView& view : policy.direction.views) {
    view.writable = !record_.narrowed || std::ranges::any_of(scope().roots, [&](const Root& root) {
      return root.writable && is_within(root.path, view.work_tree);
    });
  }
  return policy;
}

std::optional<FileTree> Session::tree_for_git(const fs::path& directory) const {
  std::optional<FileTree> tree;
  try {
    if (const Root* root = scope().owner(directory)) tree = host_.tables.current(boundary(), *root);
  } catch (const Error&) {
    return std::nullopt;  // Git manages without, or says what is wrong.
  }
  if (tree) refuse_fifos_for_git(*tree, directory);
  return tree;
}

Git Session::git(const fs::path& directory) const {
  tree_for_git(directory);
  return {directory, caller(), git_runner(sandbox_policy())};
}

fs::path Session::tool_socket() { return part<ToolSocket>()->path; }

std::shared_ptr<SessionPart> Session::find_or_add(std::type_index type,
                                                  const std::function<std::shared_ptr<SessionPart>()>& make) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(parts_, type, &Parts::value_type::first);
  if (found != parts_.end()) return found->second;
  if (!make) return nullptr;
  auto made = make();
  parts_.emplace_back(type, made);
  return made;
}

Session::Parts Session::parts() const {
  const std::lock_guard lock(mutex_);
  return parts_;
}

bool Session::first_mention(const std::string& notice) {
  const std::lock_guard lock(mutex_);
  return mentioned_.insert(notice).second;
}

bool Session::busy() const {
  return std::ranges::any_of(parts(), [](const auto& entry) { return entry.second->busy(); });
}

void Session::stop() {
  // A part may add another while it stops.
  for (Parts stopping = parts(); !stopping.empty(); stopping = parts()) {
    for (auto entry = stopping.rbegin(); entry != stopping.rend(); ++entry) {
      entry->second->stop();
      const std::lock_guard lock(mutex_);
      std::erase(parts_, *entry);
    }
  }
}

}  // namespace banyan
