#include "signing/signing_service.h"

#include <fmt/format.h>

#include <array>

#include "base/error.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "base/thread.h"
#include "os/background.h"
#include "os/socket.h"
#include "sandbox/git_parameters.h"
#include "signing/key_programs.h"

namespace banyan {
namespace {

constexpr const char* confined_signing_directory = "/run/banyan/signing";
constexpr int pause_after_failure_ms = 10;
constexpr int caller_patience_ms = 10'000;

std::string read_signing_line(const Fd& connection) {
  std::string line;
  std::array<char, 65536> buffer;
  while (!line.ends_with('\n')) {
    const bool ready = wait_readable({connection.get()}, caller_patience_ms) == 0;
    const std::size_t count = ready ? read_some(connection.get(), buffer) : 0;
    if (count == 0) throw Error(ErrorKind::usage, "the call was cut short");
    line.append(buffer.data(), count);
    if (line.size() > largest_signing_call) throw Error(ErrorKind::refused, "it is too large");
  }
  return line;
}

}  // namespace

SigningService::SigningService(const SandboxPolicy& policy, Baselines& baselines) : policy_(policy) {
  if (!policy.enabled) return;
  for (const Root& root : policy.scope.roots) baselines_.push_back(baselines.of(root));
  // Among the sessions' files, which a starting daemon deletes.
  directory_ = policy.directories.runtime / "sessions" / new_id('k');
  socket_ = listen_at(private_directory(directory_ / "shown") / "socket");
  thread_ = start_thread([this](const std::stop_token& stop) { serve(stop); });
}

SigningService::~SigningService() {
  if (!thread_.joinable()) return;
  thread_.request_stop();
  thread_.join();
  std::error_code left_for_the_next_daemon;
  fs::remove_all(directory_, left_for_the_next_daemon);
}

void SigningService::admit(SandboxPolicy& policy, Environment& env) const {
  if (!policy_.enabled) return;
  policy.grants.push_back({Grant::Kind::read, confined_signing_directory, directory_ / "shown"});
  env[signing_socket_variable] = fs::path(confined_signing_directory) / "socket";
  std::vector<std::string> parameters;
  if (std::string own = variable(env, "GIT_CONFIG_PARAMETERS"); !own.empty()) parameters.push_back(std::move(own));
  const fs::path stand_in = confined_executable(policy);
  for (const char* key : {"gpg.program", "gpg.x509.program", "gpg.ssh.program"}) {
    parameters.push_back(git_parameter(key, stand_in.native()));
  }
  // Git itself would run the one and look for the other. The user's own are used outside.
  parameters.push_back(git_parameter("gpg.ssh.defaultKeyCommand", "echo key::chosen-outside-the-sandbox"));
  parameters.push_back(git_parameter("gpg.ssh.revocationFile", "/dev/null"));
  env["GIT_CONFIG_PARAMETERS"] = join(parameters, " ");
}

/// One call at a time, so that a key asks for one approval at a time.
void SigningService::serve(const std::stop_token& stop) const {
  const Wakeup stopping;
  const std::stop_callback wake(stop, [&] { stopping.raise(); });
  while (wait_readable({stopping.fd(), socket_.get()}) == 1) {
    try {
      const Fd connection = accept_from(socket_);
      const std::stop_callback cut_off(stop, [&] { hang_up(connection); });
      if (connection) answer(connection, stop);
    } catch (const Error&) {
      // The caller has gone, or the daemon is out of descriptors.
      wait_readable({stopping.fd()}, pause_after_failure_ms);
    }
  }
}

void SigningService::answer(const Fd& connection, const std::stop_token& stop) const {
  SigningAnswer reply;
  try {
    const SigningCall call = parse_signing_call(read_signing_line(connection));
    const fs::path scratch = private_directory(directory_ / "scratch");
    const ScopeExit clean([&] {
      std::error_code stays;
      fs::remove_all(scratch, stays);
    });
    const SigningSettings settings(policy_, baselines_, call.directory);
    reply.result = (call.action == "sign" ? sign_as_user : verify_as_user)(call, settings, scratch, stop);
  } catch (const std::exception& failure) {
    const std::string hint = hint_of(failure);
    reply.refusal = fmt::format("{}{}{}", failure.what(), hint.empty() ? "" : "\n", hint);
  }
  write_all(connection.get(), signing_line(reply));
}

}  // namespace banyan
