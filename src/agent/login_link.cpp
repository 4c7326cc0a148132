#include "agent/login_link.h"

#include <fcntl.h>

#include <array>

#include "agent/login_merge.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr int login_check_interval_ms = 500;
constexpr std::size_t login_size_limit = 1 << 20;

/// Nothing unless it is a small regular file: the agent chooses what is there, and a link could lead anywhere.
LoginText read_login_copy(const fs::path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) return std::nullopt;
  const Fd file = open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  std::string text;
  std::array<char, 16384> buffer{};
  while (const auto count = read_some(file.get(), buffer)) {
    if (text.append(buffer.data(), count).size() > login_size_limit) return std::nullopt;
  }
  return text;
}

void set_login_file(const fs::path& path, const LoginText& text) {
  if (!text || fs::is_directory(fs::symlink_status(path))) fs::remove_all(path);
  if (text) replace_file(path, *text);
}

/// `in_use` says that an agent may be half-way through replacing the copy.
void reconcile_login(const LoginFile& file, bool in_use) {
  const LoginText baseline = read_file(file.baseline);
  const LoginText original = read_file(file.original);
  const LoginText copy = read_login_copy(file.copy);
  const bool half_way = copy ? !is_whole_login(*copy) : !entry_exists(file.copy);
  if (in_use && half_way && original == baseline) return;
  const LoginText merged = merge_login(baseline, original, copy);
  if (merged && merged != original) {
    private_directory(file.original.parent_path());
    replace_file(fs::weakly_canonical(file.original), *merged);
  }
  if (merged != copy || (!merged && entry_exists(file.copy))) set_login_file(file.copy, merged);
  if (merged != baseline) set_login_file(file.baseline, merged);
}

/// A failure leaves the copy and the baseline, so that the next link tries again and reports it.
bool try_reconcile_login(const LoginFile& file) {
  try {
    reconcile_login(file, true);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

LoginLink::LoginLink(AgentStates& states, std::vector<LoginFile> files) : states_(states), files_(std::move(files)) {
  const std::scoped_lock lock(states_.logins);
  for (const LoginFile& file : files_) reconcile_login(file, states_.login_users[file.copy] > 0);
  thread_ = start_thread([this] { keep_alike(); });
  for (const LoginFile& file : files_) ++states_.login_users[file.copy];
}

LoginLink::~LoginLink() {
  ended_.raise();
  thread_.join();
  const std::scoped_lock lock(states_.logins);
  for (const LoginFile& file : files_) {
    const bool saved = try_reconcile_login(file);
    if (--states_.login_users[file.copy] > 0 || !saved) continue;
    std::error_code stays;
    fs::remove(file.copy, stays);
    fs::remove(file.baseline, stays);
  }
}

void LoginLink::keep_alike() const {
  while (wait_readable({ended_.fd()}, login_check_interval_ms) < 0) {
    const std::scoped_lock lock(states_.logins);
    for (const LoginFile& file : files_) try_reconcile_login(file);
  }
}

}  // namespace banyan
