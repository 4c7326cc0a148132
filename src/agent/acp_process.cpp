#include "agent/acp_process.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/text.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr int acp_login_required = -32000;
constexpr int exit_grace_ms = 2000;
constexpr int drain_grace_ms = 5000;
constexpr std::size_t remembered_bytes = 2000;
constexpr std::size_t last_words_lines = 12;

std::string message_with_details(const RpcError& error) {
  if (error.data().is_null()) return error.what();
  const std::string details = string_at(error.data(), "details");
  // This only classifies what the message says.
  if (error.data().is_object() && error.data().get_object().size() == 1 &&
      member(error.data(), "errorKind").is_string())
    return error.what();
  return fmt::format("{} ({})", error.what(),
                     utf8_prefix(details.empty() ? public_json(error.data()) : details, remembered_bytes));
}

}  // namespace

AcpProcess::AcpProcess(std::string name, const Command& command, Peer::Options handlers)
    : name_(std::move(name)),
      tree_(command, {.in = input_.read_end.get(), .out = output_.write_end.get(), .err = errors_.write_end.get()},
            false),
      peer_(output_.read_end.get(), input_.write_end.get(), remembering_junk(std::move(handlers))) {
  input_.read_end.close();
  output_.write_end.close();
  errors_.write_end.close();
  peer_.start([this] { wire_ended_.raise(); });
  watcher_ = start_thread([this] { watch(); });
}

AcpProcess::~AcpProcess() {
  peer_.close();
  // The wire does not end while an answer is stuck in a pipe that the agent no longer reads.
  if (wait_readable({wire_ended_.fd()}, exit_grace_ms) == 0) {
    input_.write_end.close();
    wait_readable({process_.exit_fd()}, exit_grace_ms);
  }
  kill();
}

Peer::Options AcpProcess::remembering_junk(Peer::Options handlers) {
  handlers.on_junk = [this, report = std::move(handlers.on_junk)](std::string_view line) {
    remember(fmt::format("{}\n", utf8_prefix(line, remembered_bytes / 4)));
    report(line);
  };
  return handlers;
}

void AcpProcess::watch() {
  std::array<char, 16384> buffer;
  while (wait_readable({errors_.read_end.get(), process_.exit_fd()}) == 0) {
    const std::size_t count = read_some(errors_.read_end.get(), buffer);
    if (count == 0) errors_.read_end.close();
    remember({buffer.data(), count});
    // Its children would keep the pipes open.
    if (wait_readable({process_.exit_fd()}, 0) == 0) process_.signal(SIGKILL);
  }
  process_.signal(SIGKILL);
  errors_read_.raise();
  wait_readable({wire_ended_.fd()}, drain_grace_ms);
  peer_.close();
}

void AcpProcess::remember(std::string_view output) {
  const std::lock_guard lock(mutex_);
  printed_ += output;
  if (printed_.size() > remembered_bytes) printed_.erase(0, printed_.size() - remembered_bytes);
}

std::string AcpProcess::last_words() const {
  const std::lock_guard lock(mutex_);
  const auto lines = split(trim(printed_), '\n');
  std::string text = lines.empty() ? "" : ". It last printed:";
  for (std::size_t i = lines.size() - std::min(lines.size(), last_words_lines); i < lines.size(); ++i) {
    text += fmt::format("\n  {}", valid_utf8(lines[i]));
  }
  return text;
}

bool AcpProcess::alive() const { return wait_readable({wire_ended_.fd(), process_.exit_fd()}, 0) < 0; }

void AcpProcess::kill() noexcept {
  process_.signal(SIGKILL);
  wait_readable({process_.exit_fd()}, exit_grace_ms);
}

json::value AcpProcess::call(std::string_view method, json::value params, const std::stop_token& stop,
                             std::optional<std::chrono::milliseconds> timeout) {
  try {
    return peer_.call(method, std::move(params), stop, timeout);
  } catch (const RpcError& error) {
    throw explain(error, method);
  }
}

Error AcpProcess::explain(const RpcError& error, std::string_view method) {
  if (error.code() == acp_login_required) {
    kill();  // It reads its credentials when it starts.
    return {ErrorKind::refused, fmt::format("{} needs a login: {}", name_, error.what()),
            fmt::format(
                "Run `banyan agent login {0}`, or set its API key in your environment. If `banyan session show` lists "
                "that key as withheld, run `banyan grant variable NAME --agent {0} --global`.",
                name_)};
  }
  if (error.code() == RpcError::timed_out) {
    kill();
    return {
        ErrorKind::failed, fmt::format("{} did not answer {} in time, and was stopped{}", name_, method, last_words()),
        "Check that its command speaks ACP on stdio. If it is only slow, raise `chat.start_timeout` in the settings."};
  }
  if (error.code() == RpcError::disconnected) {
    const bool exited = wait_readable({errors_read_.fd()}, exit_grace_ms) == 0;
    kill();
    const std::string ending = exited ? fmt::format("exited with status {}", process_.wait()) : "closed its output";
    return {ErrorKind::failed, fmt::format("{} {}{}", name_, ending, last_words()), agent_restart_hint};
  }
  return {ErrorKind::failed, fmt::format("{} failed at {}: {}", name_, method, message_with_details(error))};
}

}  // namespace banyan
