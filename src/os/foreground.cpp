#include "os/foreground.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/error.h"
#include "os/process_tree.h"

namespace banyan {
namespace {

constexpr std::size_t remembered_output = 16 << 10;
constexpr std::chrono::seconds foreground_grace{2};

/// While it lives, signals arrive as bytes on a pipe.
class SignalPipe {
 public:
  SignalPipe() {
    write_end = pipe_.write_end.get();
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGWINCH, SIGUSR1, SIGUSR2, SIGPIPE}) {
      const auto previous = std::signal(number, note);
      // Under nohup, a hangup is not for the command either.
      if (previous == SIG_IGN && number == SIGHUP) (void)std::signal(number, SIG_IGN);
      previous_[number] = previous;
    }
  }
  ~SignalPipe() {
    for (const auto& [number, handler] : previous_) (void)std::signal(number, handler);
  }

  int fd() const { return pipe_.read_end.get(); }
  int next() const {
    char number = 0;
    read_some(fd(), {&number, 1});
    return number;
  }

 private:
  static void note(int number) {
    const int saved = errno;
    const char byte = static_cast<char>(number);
    [[maybe_unused]] const auto written = write(write_end, &byte, 1);
    errno = saved;
  }

  static inline std::atomic<int> write_end = -1;
  Pipe pipe_ = make_pipe();
  std::map<int, void (*)(int)> previous_;
};

/// A new terminal like ours. Ours is raw meanwhile, so that each key, Ctrl-C too, acts on the new one.
class InnerTerminal {
 public:
  /// `ends` gets ours and the command's.
  explicit InnerTerminal(Pipe& ends) : ends_(ends) {
    int outer = -1;
    int inner = -1;
    if (tcgetattr(STDIN_FILENO, &saved_) != 0 || openpty(&outer, &inner, nullptr, &saved_, nullptr) != 0) {
      throw system_error("create a terminal");
    }
    ends = {Fd(outer), Fd(inner)};
    copy_size();
    set_raw(true);
  }
  ~InnerTerminal() { set_raw(false); }

  void set_raw(bool raw) const {
    termios mode = saved_;
    if (raw) cfmakeraw(&mode);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &mode);
  }

  void copy_size() const {
    winsize size{};
    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0) ioctl(ends_.read_end.get(), TIOCSWINSZ, &size);
  }

 private:
  const Pipe& ends_;
  termios saved_{};
};

/// Relaying stderr would hide a terminal from the command, or reorder what it writes to a shared file.
bool can_watch_stderr() {
  struct stat out{};
  struct stat err{};
  return isatty(STDERR_FILENO) == 0 && fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
         (out.st_dev != err.st_dev || out.st_ino != err.st_ino);
}

class Foreground {
 public:
  explicit Foreground(const ForegroundOptions& options) : options_(options) {
    if (options.terminal) {
      terminal_.emplace(relayed_);
    } else if (can_watch_stderr()) {
      relayed_ = make_pipe();
    }
    if (relayed_.read_end) fcntl(relayed_.read_end.get(), F_SETFL, O_NONBLOCK);
  }

  ForegroundResult run(const Command& command) {
    const ProcessTree tree(command, spawn_options(), options_.wrapped);
    const Wakeup stopped;
    const std::stop_callback on_stop(options_.stop, [&] { stopped.raise(); });
    for (bool running = true; running;) {
      std::array<pollfd, 6> watched{{
          {tree.leader().exit_fd(), POLLIN, 0},
          {stopped.fd(), POLLIN, 0},
          {signals_.fd(), POLLIN, 0},
          {relayed_.read_end.get(), static_cast<short>(typed_.empty() ? POLLIN : POLLIN | POLLOUT), 0},
          {terminal_ && typed_.empty() ? STDIN_FILENO : -1, POLLIN, 0},
          {options_.interjection.pending, POLLIN, 0},
      }};
      if (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1)) < 0) throw system_error("wait for a command");
      running = watched[0].revents == 0 && watched[1].revents == 0;
      if (watched[2].revents != 0 && !pass_on(signals_.next(), tree)) running = false;
      if ((watched[3].revents & POLLIN) != 0) relay_output();
      if ((watched[3].revents & POLLOUT) != 0) deliver_input();
      if (running && watched[4].revents != 0) running = take_input();
      if (running && watched[5].revents != 0) interject(tree);
    }
    // An interactive shell ignores SIGTERM.
    if (terminal_ && !tree.leader().wait_for({})) tree.signal(SIGHUP);
    tree.end(foreground_grace);
    while (relay_output()) {
    }
    return {tree.leader().wait(), std::move(last_output_), interrupted_};
  }

 private:
  SpawnOptions spawn_options() const {
    const int inner = relayed_.write_end.get();
    if (!terminal_) return {.in = STDIN_FILENO, .out = STDOUT_FILENO, .err = inner >= 0 ? inner : STDERR_FILENO};
    return {.in = inner,
            .out = inner,
            .err = isatty(STDERR_FILENO) != 0 ? inner : STDERR_FILENO,
            .own_terminal = !options_.wrapped};
  }

  /// The command's output waits meanwhile, so that it cannot paint over the question.
  void interject(const ProcessTree& tree) {
    if (terminal_) terminal_->set_raw(false);
    options_.interjection.speak(tree.leader().exit_fd(), signals_.fd());
    if (!terminal_) return;
    terminal_->set_raw(true);
    // A program that fills the screen draws it again.
    tree.signal(SIGWINCH);
  }

  /// False if the command is to be ended.
  bool pass_on(int number, const ProcessTree& tree) {
    if (number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP) interrupted_ = true;
    if (terminal_ && (number == SIGTERM || number == SIGHUP)) return false;
    if (number == SIGTSTP) {
      tree.signal(SIGSTOP);
      (void)raise(SIGSTOP);
      tree.signal(SIGCONT);
    } else if (number == SIGWINCH && terminal_) {
      terminal_->copy_size();
    } else if (number != SIGPIPE) {
      tree.signal(number);
    }
    return true;
  }

  /// False if there is nothing to read now.
  bool relay_output() {
    std::array<char, 65536> buffer;
    const ssize_t count = read(relayed_.read_end.get(), buffer.data(), buffer.size());
    if (count <= 0) return false;
    last_output_.append(buffer.data(), count);
    if (last_output_.size() > remembered_output) last_output_.erase(0, last_output_.size() - remembered_output);
    try {
      write_all(terminal_ ? STDOUT_FILENO : STDERR_FILENO, {buffer.data(), static_cast<std::size_t>(count)});
    } catch (const Error&) {
      relayed_.read_end.close();  // the command then meets the same broken pipe
    }
    return true;
  }

  /// False once our terminal has hung up.
  bool take_input() {
    std::array<char, 4096> buffer;
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count > 0) typed_.assign(buffer.data(), count);
    if (typed_.find(CINTR) != std::string::npos) interrupted_ = true;
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
  }

  void deliver_input() {
    const ssize_t count = write(relayed_.read_end.get(), typed_.data(), typed_.size());
    if (count > 0) typed_.erase(0, count);
  }

  const ForegroundOptions& options_;
  SignalPipe signals_;
  Pipe relayed_;  // the two ends of the terminal, or of stderr's pipe
  std::optional<InnerTerminal> terminal_;
  std::string typed_;
  std::string last_output_;
  bool interrupted_ = false;
};

}  // namespace

bool owns_terminal() { return isatty(STDOUT_FILENO) != 0 && tcgetpgrp(STDIN_FILENO) == getpgrp(); }

ForegroundResult run_in_foreground(const Command& command, const ForegroundOptions& options) {
  return Foreground(options).run(command);
}

}  // namespace banyan
