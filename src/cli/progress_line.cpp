#include "cli/progress_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/pause.h"
#include "base/text.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr std::chrono::milliseconds progress_tick(300);

bool can_redraw_stderr() {
  const char* kind = secure_getenv("TERM");
  return tcgetpgrp(STDERR_FILENO) == getpgrp() && kind != nullptr && std::string_view(kind) != "dumb";
}

std::size_t stderr_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

DaemonConnection::Listeners ProgressLine::around(DaemonConnection::Listeners listeners) {
  if (!can_redraw_stderr()) return listeners;
  listeners.progress = [this](const std::string& text) { show(text); };
  listeners.notice = [this, print = listeners.notice](const std::string& text) {
    const std::lock_guard lock(mutex_);
    erase();
    print(text);
  };
  // These may leave the cursor within a line, so the progress stays away until there is more.
  listeners.output = [this, print = listeners.output](std::string_view text) {
    show("");
    print(text);
  };
  if (!listeners.ask) return listeners;
  listeners.ask = [this, ask = listeners.ask](const std::string& text) {
    show("");
    return ask(text);
  };
  return listeners;
}

void ProgressLine::show(const std::string& text) {
  const std::lock_guard lock(mutex_);
  text_ = printable(text.substr(0, text.find_first_of("\r\n\t")));
  if (text_.empty()) return erase();
  if (drawn_) draw();
  if (ticker_.joinable()) return;
  ticker_ = start_thread([this](const std::stop_token& stop) {
    while (pause_for(progress_tick, stop)) {
      const std::lock_guard drawing(mutex_);
      if (!text_.empty() && can_redraw_stderr()) draw();
    }
  });
}

void ProgressLine::draw() {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - started_at_);
  const std::string line = fmt::format("[{}s] {}", seconds.count(), text_);
  // No character is wider than its bytes are many, so this never wraps.
  (void)std::fputs(fmt::format("\r{}\x1b[K", utf8_prefix(line, stderr_columns() - 1)).c_str(), stderr);
  drawn_ = true;
}

void ProgressLine::erase() {
  if (drawn_) (void)std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace banyan
