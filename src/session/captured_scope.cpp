#include "session/captured_scope.h"

#include <fmt/format.h>

#include <algorithm>

#include "workspace/workspace.h"

namespace banyan {
namespace {

CaptureSource source_for(const Boundary& boundary, const SandboxPolicy& policy) {
  const auto bytes = [&](std::string_view name) {
    return static_cast<std::uint64_t>(checkpoint_setting(policy.settings, name)) * 1'000'000;
  };
  return {boundary,
          [policy](const fs::path& directory) { return Git(directory, policy.caller, confined_runner(policy)); },
          {.one_file = bytes("max_file_mb"), .one_root = bytes("max_root_mb")}};
}

}  // namespace

CapturedScope::CapturedScope(const Session& session, std::vector<CapturedRoot> vanished)
    : checkpoints_(session.host().checkpoints),
      boundary_(session.boundary()),
      source_(source_for(boundary_, session.sandbox_policy())),
      origin_{.workspace = session.record().workspace_id, .session = session.id()} {
  source_.vanished = std::move(vanished);
}

CheckpointOrigin CapturedScope::origin(std::string reason, std::string label) const {
  return {origin_.workspace, origin_.session, std::move(reason), std::move(label)};
}

Checkpoint CapturedScope::create(std::string reason, std::string label) const {
  return checkpoints_.create(source_, origin(std::move(reason), std::move(label)));
}

std::vector<std::string> CapturedScope::gaps(const Checkpoint& checkpoint) const {
  std::vector<std::string> gaps = checkpoint.notices;
  if (const Scope& scope = boundary_.scope(); !scope.boundary.empty()) {
    gaps.push_back(fmt::format("Checkpoints cover the active project {}, not the rest of {}.", scope.active().name,
                               scope.boundary.string()));
  }
  return gaps;
}

std::vector<CapturedRoot> take_vanished_roots(Scope& scope) {
  std::vector<CapturedRoot> vanished;
  std::erase_if(scope.roots, [&](const Root& root) {
    if (directory_stands(root.path)) return false;
    if (root.writable) vanished.push_back({root.name, root.path});
    return true;
  });
  return vanished;
}

bool writes_root_at(const Scope& scope, const fs::path& path) {
  return std::ranges::any_of(scope.roots, [&](const Root& root) { return root.writable && root.path == path; });
}

bool belongs_to(const Checkpoint& checkpoint, const Scope& scope) {
  return std::ranges::any_of(checkpoint.roots,
                             [&](const CapturedRoot& root) { return writes_root_at(scope, root.path); });
}

std::int64_t checkpoint_setting(const Settings& settings, std::string_view name) {
  static const std::map<std::string_view, std::int64_t> defaults{{"max_file_mb", 50},    {"max_root_mb", 1000},
                                                                 {"max_store_mb", 5000}, {"keep_days", 30},
                                                                 {"keep_count", 500},    {"long_run", 60}};
  return settings.positive(fmt::format("checkpoints.{}", name), defaults.at(name), 10'000'000);
}

}  // namespace banyan
