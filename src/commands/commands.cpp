#include "commands/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/thread.h"
#include "sandbox/start.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

constexpr std::chrono::seconds command_grace{2};
constexpr std::size_t kept_background_limit = 64;

bool is_running(const Commands::Background::value_type& entry) { return entry.second->ending() == Ending::running; }

}  // namespace

ShellCommand::ShellCommand(Session& session, ShellRequest request) : request_(std::move(request)) {
  SandboxPolicy policy = session.for_agent().sandbox_policy();
  protect_unheld(policy, session);
  if (policy.enabled) {
    temporary_files_ = session.part<TemporaryFiles>();
    policy.temporary_directory = temporary_files_->directory();
  }
  const fs::path shell = find_trusted_program("bash", {}, policy).value_or("/bin/sh");
  Command command{{shell, "-c", "--", request_.command}, request_.cwd, policy.caller.env, policy.caller.umask};
  command.env["PWD"] = request_.cwd;
  signer_.emplace(policy, session.host().baselines).admit(policy, command.env);
  const auto start = [&](const Command& confined) {
    output_ = make_pipe();
    const int out = output_.write_end.get();
    return await_sandbox(confined,
                         tree_.emplace(confined, SpawnOptions{.out = out, .err = out}, policy.enabled).leader());
  };
  start_confined([&] { return confine(command, policy); }, start);
  output_.write_end.close();
  watcher_ = start_thread([this] { watch(); });
}

ShellCommand::~ShellCommand() { request_stop(); }

void ShellCommand::watch() {
  Ending ending = Ending::stopped;
  int status = 1;
  const ScopeExit announce([&] {
    tree_.reset();
    signer_.reset();
    const std::lock_guard lock(mutex_);
    ending_ = ending;
    status_ = status;
    ended_.notify_all();
  });
  ending = follow_output();
  tree_->end(command_grace);
  // Bounded, since without a sandbox a process that got away could write for ever.
  for (int reads = 0; reads < 64 && wait_readable({output_.read_end.get()}, 0) == 0 && take_output();) ++reads;
  status = tree_->leader().wait();
}

Ending ShellCommand::follow_output() {
  using Clock = std::chrono::steady_clock;
  const auto started = Clock::now();
  for (;;) {
    int wait_ms = -1;
    if (request_.timeout) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(started + *request_.timeout - Clock::now());
      if (left.count() <= 0) return Ending::timed_out;
      wait_ms = static_cast<int>(left.count());
    }
    const int ready = wait_readable({tree_->leader().exit_fd(), stopping_.fd(), output_.read_end.get()}, wait_ms);
    if (ready == 0) return Ending::exited;
    if (ready == 1) return Ending::stopped;
    if (ready == 2 && !take_output()) output_.read_end.close();
  }
}

bool ShellCommand::take_output() {
  std::array<char, 65536> buffer;
  const auto count = read_some(output_.read_end.get(), buffer);
  if (request_.on_output) request_.on_output({buffer.data(), count});
  const std::lock_guard lock(mutex_);
  log_.append({buffer.data(), count});
  return count > 0;
}

Ending ShellCommand::ending() const {
  const std::lock_guard lock(mutex_);
  return ending_;
}

void ShellCommand::wait(std::chrono::milliseconds limit, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, stop, limit, [&] { return ending_ != Ending::running; });
}

void ShellCommand::stop() const {
  request_stop();
  wait_for_end();
}

void ShellCommand::wait_for_end() const {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [&] { return ending_ != Ending::running; });
}

ShellCommand::Report ShellCommand::take_report() {
  const std::lock_guard lock(mutex_);
  return {ending_, status_, std::exchange(log_, {}).text()};
}

ShellCommand::Report ShellCommand::finish(const std::stop_token& cancel) {
  const std::stop_callback on_cancel(cancel, [this] { request_stop(); });
  wait_for_end();
  throw_if_stopped(cancel);
  return take_report();
}

std::shared_ptr<ShellCommand> Commands::start(ShellRequest request) {
  auto command = std::make_shared<ShellCommand>(session_, std::move(request));
  const std::lock_guard lock(mutex_);
  if (stopped_) throw Error(ErrorKind::cancelled, "the session was stopped");
  std::erase_if(started_, [](const auto& other) { return other.expired(); });
  started_.push_back(command);
  return command;
}

std::int64_t Commands::start_in_background(ShellRequest request) {
  const std::lock_guard one_at_a_time(starting_);
  if (static_cast<std::size_t>(std::ranges::count_if(background(), is_running)) >= background_limit) {
    throw Error(ErrorKind::refused, fmt::format("{} background commands are running already", background_limit),
                "Stop one with background_command.");
  }
  auto command = start(std::move(request));
  const std::lock_guard lock(mutex_);
  const std::int64_t id = background_.empty() ? 1 : background_.rbegin()->first + 1;
  if (background_.size() >= kept_background_limit) background_.erase(std::ranges::find_if_not(background_, is_running));
  background_[id] = std::move(command);
  return id;
}

Commands::Background Commands::background() const {
  const std::lock_guard lock(mutex_);
  return background_;
}

std::shared_ptr<ShellCommand> Commands::in_background(std::int64_t id) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = background_.find(id); found != background_.end()) return found->second;
  throw Error(ErrorKind::not_found, fmt::format("this session has no background command {}", id),
              "Call background_command without an id to list them.");
}

bool Commands::busy() const { return std::ranges::any_of(background(), is_running); }

void Commands::stop() {
  std::vector<std::shared_ptr<ShellCommand>> commands;
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    for (const auto& entry : started_) {
      if (auto command = entry.lock()) commands.push_back(std::move(command));
    }
  }
  for (const auto& command : commands) command->request_stop();
  for (const auto& command : commands) command->stop();
}

}  // namespace banyan
