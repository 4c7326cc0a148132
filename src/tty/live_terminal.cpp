#include "tty/live_terminal.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.h"

namespace banyan {
namespace {

constexpr int escape_pause_ms = 40;
constexpr std::chrono::seconds absence(10);

}  // namespace

LiveTerminal::LiveTerminal(const Environment& env)
    : Screen(env), posted_event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE)) {
  if (!posted_event_) throw system_error("create an event descriptor");
}

void LiveTerminal::begin(bool attended) {
  if (!interrupts_) interrupts_.emplace();
  attended_ = attended;
  if (attended) take_keyboard();
}

void LiveTerminal::post(std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  posted_.push_back(std::move(work));
  eventfd_write(posted_event_.get(), 1);
}

bool LiveTerminal::run_posted() {
  if (eventfd_t one = 0; eventfd_read(posted_event_.get(), &one) != 0) return false;
  std::unique_lock lock(mutex_);
  const auto work = std::move(posted_.front());
  posted_.pop_front();
  lock.unlock();
  work();
  return true;
}

std::optional<Keystroke> LiveTerminal::next_key(int timeout_ms, Keys wanted) {
  const bool reads = attended_ && wanted == Keys::all;
  const int ready = wait_readable({interrupts_ ? interrupts_->fd() : -1, reads ? STDIN_FILENO : -1, posted_event_.get(),
                                   has_keyboard() ? resized_fd() : -1},
                                  wanted == Keys::all && !keys_.empty() ? 0 : timeout_ms);
  if (ready == 0 && interrupts_->take()) {
    // It comes as a signal, and so could overtake what was typed before it.
    if (!reads || !has_keys()) return Keystroke{Keystroke::Kind::interrupt};
    keys_.push_back({Keystroke::Kind::interrupt});
  } else if (ready == 1) {
    read_keys();
  }
  if (wanted != Keys::all || keys_.empty()) {
    run_posted();
    return std::nullopt;
  }
  Keystroke key = std::move(keys_.front());
  keys_.pop_front();
  return handle(key) ? std::nullopt : std::optional(std::move(key));
}

bool LiveTerminal::has_keys() {
  if (attended_ && wait_readable({STDIN_FILENO}, 0) == 0) read_keys();
  return !keys_.empty();
}

void LiveTerminal::read_keys() {
  std::array<char, 4096> buffer;
  const ssize_t count = TEMP_FAILURE_RETRY(::read(STDIN_FILENO, buffer.data(), buffer.size()));
  if (count <= 0) {
    attended_ = false;
    return keys_.push_back({Keystroke::Kind::closed});
  }
  // A terminal that edits lines by itself has turned Enter into a line feed.
  if (!has_keyboard()) std::replace(buffer.begin(), buffer.begin() + count, '\n', '\r');
  decoder_.add({buffer.data(), static_cast<std::size_t>(count)});
  decode_keys(false);
  if (decoder_.ambiguous() && wait_readable({STDIN_FILENO}, escape_pause_ms) != 0) decode_keys(true);
}

void LiveTerminal::decode_keys(bool after_pause) {
  while (auto key = decoder_.next(after_pause)) {
    if (key->kind == Keystroke::Kind::focus_gained || key->kind == Keystroke::Kind::focus_lost) {
      focused_ = key->kind == Keystroke::Kind::focus_gained;
    } else {
      last_key_ = std::chrono::steady_clock::now();
      keys_.push_back(std::move(*key));
    }
  }
}

bool LiveTerminal::handle(const Keystroke& key) {
  if (key.kind == Keystroke::Kind::enter && !has_keyboard()) note_line_ended();
  if (key.kind == Keystroke::Kind::redraw) clear();
  if (key.kind == Keystroke::Kind::suspend) {
    release_keyboard();
    kill(0, SIGTSTP);
    take_keyboard();
  }
  return key.kind == Keystroke::Kind::redraw || key.kind == Keystroke::Kind::suspend;
}

void LiveTerminal::put_back(const std::vector<Keystroke>& keys) {
  keys_.insert(keys_.begin(), keys.begin(), keys.end());
}

void LiveTerminal::discard_keys() {
  if (!attended_) return;
  // Whatever has been read may end inside a paste, whose rest must then still arrive.
  if (!has_keyboard()) discard_typeahead();
  has_keys();
  std::erase_if(keys_, [](const Keystroke& key) {
    return key.kind != Keystroke::Kind::closed && key.kind != Keystroke::Kind::interrupt;
  });
}

void LiveTerminal::call_user() {
  if (attended_ && (!focused_ || std::chrono::steady_clock::now() - last_key_ > absence)) ring();
}

}  // namespace banyan
