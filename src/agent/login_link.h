#pragma once

#include <thread>
#include <vector>

#include "os/files.h"

namespace banyan {

struct LoginFile {
  fs::path original;  // the user's
  fs::path copy;      // what the confined agent reads and replaces
  fs::path baseline;  // what both held when they last agreed
};

/// Keeps an agent's login files and their copies alike for as long as it lives, and then removes the copies.
///
/// A refresh token works once, so a new one must reach the other side soon. Mounting the file lost, because a mount
/// point cannot be replaced by a rename. The baseline tells which side changed, after a crash too, and
/// `merge_login` what comes back.
class LoginLink {
 public:
  explicit LoginLink(std::vector<LoginFile> files);
  LoginLink(const LoginLink&) = delete;
  LoginLink& operator=(const LoginLink&) = delete;
  ~LoginLink();

 private:
  void keep_alike() const;

  std::vector<LoginFile> files_;
  Wakeup ended_;
  std::jthread thread_;
};

}  // namespace banyan
