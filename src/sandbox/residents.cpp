#include "sandbox/residents.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/scope_exit.h"

namespace banyan {
namespace {

constexpr std::size_t most_idle_residents = 16;
constexpr Timestamp resident_kept_ms = 3000;
/// With one for each core at work, waiting for it is likely to be quicker than starting another.
constexpr std::chrono::milliseconds time_of_a_start{15};

/// With the time of its birth, since a deleted file's number is soon given out again.
std::string identity_of_mounted(const fs::path& path) {
  struct statx file{};
  if (path.empty() || statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_BTIME, &file) != 0)
    return {};
  return fmt::format("{}:{} {} {}.{}", file.stx_dev_major, file.stx_dev_minor, file.stx_ino, file.stx_btime.tv_sec,
                     file.stx_btime.tv_nsec);
}

}  // namespace

std::string description_of_mounts(const SandboxPlan& plan) {
  std::string text = std::to_string(static_cast<int>(plan.network));
  const auto add = [&](const fs::path& path) {
    text.append(path.native()).append(1, '\0').append(identity_of_mounted(path)).push_back('\0');
  };
  for (const Mount& mount : plan.mounts) {
    text += std::to_string(static_cast<int>(mount.kind));
    // Replacing the file beneath a mount takes the mount away.
    add(mount.path);
    if (mount.source != mount.path) add(mount.source);
  }
  return text;
}

std::optional<ProcessResult> ResidentSandboxes::run(const SandboxPlan& plan, const std::string& mounts,
                                                    const Command& command, const RunOptions& options) {
  std::unique_ptr<ResidentSandbox> sandbox = take(mounts);
  const ScopeExit done([&] { give_back(mounts, std::move(sandbox)); });
  if (!sandbox || !sandbox->is_idle()) {
    auto started = std::make_unique<ResidentSandbox>(plan);
    if (!started->await_start(options)) return std::nullopt;
    sandbox = std::move(started);
  }
  return sandbox->run(command, plan, options);
}

std::unique_ptr<ResidentSandbox> ResidentSandboxes::take(const std::string& mounts) {
  std::unique_lock lock(mutex_);
  auto found = idle_.end();
  given_back_.wait_for(lock, time_of_a_start, [&] {
    found = std::ranges::find(idle_, mounts, &Idle::mounts);
    return found != idle_.end() || busy_.count(mounts) < parallel_limit();
  });
  busy_.insert(mounts);
  if (found == idle_.end()) return nullptr;
  auto sandbox = std::move(found->sandbox);
  idle_.erase(found);
  return sandbox;
}

void ResidentSandboxes::give_back(const std::string& mounts, std::unique_ptr<ResidentSandbox> sandbox) {
  if (sandbox && !sandbox->is_idle()) sandbox.reset();
  std::list<Idle> ending;  // once the lock is released
  const std::lock_guard lock(mutex_);
  busy_.erase(busy_.find(mounts));
  given_back_.notify_all();
  if (sandbox) idle_.push_back({mounts, std::move(sandbox), now()});
  if (idle_.size() > most_idle_residents) ending.splice(ending.end(), idle_, idle_.begin());
}

void ResidentSandboxes::release_idle() {
  std::list<Idle> ending;
  const std::lock_guard lock(mutex_);
  const auto is_recent = [](const Idle& idle) { return now() - idle.since < resident_kept_ms; };
  ending.splice(ending.end(), idle_, idle_.begin(), std::ranges::find_if(idle_, is_recent));
}

}  // namespace banyan
