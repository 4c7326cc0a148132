#pragma once

#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "os/files.h"
#include "os/root_locks.h"

namespace banyan {

struct LoginFile {
  fs::path original;  // the user's
  fs::path copy;      // what the confined agent reads and replaces
  fs::path baseline;  // what both held when they last agreed
};

/// What the sessions of all agents share of their state. The daemon has one.
struct AgentStates {
  RootLocks directories;
  std::mutex logins;                    // one for all links, since those of one agent share their originals
  std::map<fs::path, int> login_users;  // by copy
};

/// Keeps an agent's login files and their copies alike for as long as it lives, and then removes the copies.
///
/// A refresh token works once, so a new one must reach the other side soon. Mounting the file lost, because a mount
/// point cannot be replaced by a rename. The baseline tells which side changed, after a crash too, and
/// `merge_login` what comes back.
class LoginLink {
 public:
  LoginLink(AgentStates& states, std::vector<LoginFile> files);
  LoginLink(const LoginLink&) = delete;
  LoginLink& operator=(const LoginLink&) = delete;
  ~LoginLink();

 private:
  void keep_alike() const;

  AgentStates& states_;
  std::vector<LoginFile> files_;
  Wakeup ended_;
  std::jthread thread_;
};

}  // namespace banyan
