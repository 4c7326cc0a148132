#include "agent/login_link.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/json.h"

namespace banyan {
namespace {

constexpr int login_check_interval_ms = 500;
constexpr std::size_t login_size_limit = 1 << 20;

/// One lock for all links, since those of one agent share their originals.
struct LinkedLogins {
  std::mutex mutex;
  std::map<fs::path, int> users;  // by copy
};

LinkedLogins& linked_logins() {
  static LinkedLogins logins;
  return logins;
}

/// Nothing unless it is a small regular file: the agent chooses what is there, and a link could lead anywhere.
std::optional<std::string> read_login_copy(const fs::path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) return std::nullopt;
  const Fd file = open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  std::string text;
  std::array<char, 16384> buffer{};
  while (const auto count = read_some(file.get(), buffer)) {
    if (text.append(buffer.data(), count).size() > login_size_limit) return std::nullopt;
  }
  return text;
}

/// Null if the text is not JSON.
json::value parsed_login(const std::string& text) {
  json::error_code invalid;
  return json::parse(text, invalid);
}

/// OpenCode fetches settings from the address of each login of this type, so a new one is more than a login.
bool adds_remote_settings(const json::object& logins, const json::value& before) {
  return std::ranges::any_of(logins, [&](const auto& login) {
    return string_at(login.value(), "type") == "wellknown" &&
           string_at(member(before, login.key()), "type") != "wellknown";
  });
}

/// A file that is being written in place is not, yet. Some logins are encrypted, and so not JSON.
bool is_fit_login(const std::string& text, const std::optional<std::string>& original) {
  const json::value before = parsed_login(original.value_or(""));
  const json::value after = parsed_login(text);
  if (after.is_object()) return !adds_remote_settings(after.get_object(), before);
  return !text.empty() && before.is_null() && text.find('{') == std::string::npos;
}

void set_login_file(const fs::path& path, const std::optional<std::string>& text) {
  if (!text || fs::is_directory(fs::symlink_status(path))) fs::remove_all(path);
  if (text) replace_file(path, *text);
}

/// `in_use` says that an agent may be half-way through replacing the copy.
void reconcile_login(const LoginFile& file, bool in_use) {
  const auto original = read_file(file.original);
  const auto copy = read_login_copy(file.copy);
  const bool original_changed = original != read_file(file.baseline);
  if (original_changed || (!in_use && copy != original && !(copy && is_fit_login(*copy, original)))) {
    set_login_file(file.copy, original);
    set_login_file(file.baseline, original);
  } else if (copy && copy != original && is_fit_login(*copy, original)) {
    private_directory(file.original.parent_path());
    replace_file(fs::weakly_canonical(file.original), *copy);
    replace_file(file.baseline, *copy);
  }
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

LoginLink::LoginLink(std::vector<LoginFile> files) : files_(std::move(files)) {
  auto& [mutex, users] = linked_logins();
  const std::scoped_lock lock(mutex);
  for (const LoginFile& file : files_) reconcile_login(file, users[file.copy] > 0);
  thread_ = std::thread([this] { keep_alike(); });
  for (const LoginFile& file : files_) ++users[file.copy];
}

LoginLink::~LoginLink() {
  ended_.raise();
  thread_.join();
  auto& [mutex, users] = linked_logins();
  const std::scoped_lock lock(mutex);
  for (const LoginFile& file : files_) {
    const bool saved = try_reconcile_login(file);
    if (--users[file.copy] > 0 || !saved) continue;
    std::error_code stays;
    fs::remove(file.copy, stays);
    fs::remove(file.baseline, stays);
  }
}

void LoginLink::keep_alike() const {
  while (wait_readable({ended_.fd()}, login_check_interval_ms) < 0) {
    const std::scoped_lock lock(linked_logins().mutex);
    for (const LoginFile& file : files_) try_reconcile_login(file);
  }
}

}  // namespace banyan
