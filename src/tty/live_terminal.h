#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <mutex>

#include "os/console.h"
#include "tty/keys.h"
#include "tty/screen.h"

namespace banyan {

/// A screen, its keys, and a way for other threads to get work done on the one thread that may use them.
class LiveTerminal : public Screen {
 public:
  explicit LiveTerminal(const Environment& env);

  /// From now on Ctrl-C is a key. The other keys are read only if `attended`.
  void begin(bool attended);
  bool attended() const { return attended_; }

  /// From any thread. `next_key` runs it.
  void post(std::function<void()> work);

  enum class Keys { all, interrupt_only };
  /// Nothing after the timeout (-1: none), after posted work, and whenever the screen should be drawn again.
  std::optional<Keystroke> next_key(int timeout_ms, Keys wanted = Keys::all);
  /// Whether `next_key` has one at once.
  bool has_keys();
  /// They come first, in this order.
  void put_back(const std::vector<Keystroke>& keys);
  /// So that what was typed cannot answer a question that its typist has not seen.
  void discard_keys();

  /// False only if the terminal has said that the user is in another window.
  bool focused() const { return focused_; }
  /// Rings, unless the user is plainly here.
  void call_user();

 private:
  void read_keys();
  void decode_keys(bool after_pause);
  bool run_posted();
  /// False for a key that is the caller's.
  bool handle(const Keystroke& key);

  std::optional<Interrupts> interrupts_;
  bool attended_ = false;
  bool focused_ = true;
  std::chrono::steady_clock::time_point last_key_ = std::chrono::steady_clock::now();
  KeyDecoder decoder_;
  std::deque<Keystroke> keys_;

  Fd posted_event_;
  std::mutex mutex_;
  std::deque<std::function<void()>> posted_;
};

}  // namespace banyan
