#pragma once

#include <thread>

#include "sandbox/sandbox.h"
#include "signing/baselines.h"

namespace banyan {

/// Signs and verifies for the git in one sandbox, for as long as it lives, so that no key or agent has to be in there.
///
/// Git inside is told to run Banyan's binary in place of gpg and ssh-keygen, and that calls this over a socket. Passing
/// the ssh or gpg agent in lost: it signs anything, logins too. Without a sandbox this does nothing.
class SigningService {
 public:
  /// Reads nothing of the user's settings, and starts no process, until it is called.
  SigningService(const SandboxPolicy& policy, Baselines& baselines);
  SigningService(const SigningService&) = delete;
  SigningService& operator=(const SigningService&) = delete;
  ~SigningService();

  /// Lets a command with this policy and environment sign.
  void admit(SandboxPolicy& policy, Environment& env) const;

 private:
  void serve(const std::stop_token& stop) const;
  void answer(const Fd& connection, const std::stop_token& stop) const;

  SandboxPolicy policy_;
  std::vector<std::shared_ptr<const RootBaseline>> baselines_;
  fs::path directory_;
  Fd socket_;
  std::jthread thread_;
};

}  // namespace banyan
