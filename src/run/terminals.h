#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "os/process.h"

namespace banyan {

/// A program on a terminal that the daemon holds, so that it outlives the page which shows it.
class HeldTerminal {
 public:
  struct Size {
    std::int64_t columns = 80;
    std::int64_t rows = 24;
  };

  HeldTerminal(const Command& command, Size size, std::function<void()> on_end);
  /// Hangs up, and gives the program time to end its turn.
  ~HeldTerminal();

  void type(std::string_view bytes);
  void resize(Size size) const;
  void hang_up() const;
  bool has_ended() const;

  /// The output from `position` on, as far as it is kept, and moves that. Waits for some; empty at the end.
  std::string read(std::uint64_t& position, const std::stop_token& stop) const;

 private:
  void collect(const std::function<void()>& on_end);

  Fd master_;
  std::optional<Process> process_;
  Wakeup closing_;
  std::mutex typing_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::string output_;
  std::uint64_t dropped_ = 0;
  bool ended_ = false;
  std::jthread collector_;
};

/// The daemon has one.
class Terminals {
 public:
  struct Entry {
    std::string id;
    std::string place;  // the direction's id, or the workspace's for its mainline
    std::string title;
    std::shared_ptr<HeldTerminal> terminal;
  };

  /// Throws past the limit, which those that have ended do not count for.
  Entry open(const std::string& place, const std::string& title, const Command& command, HeldTerminal::Size size,
             std::function<void()> on_end);
  std::vector<Entry> at(const std::string& place) const;
  /// Throws if there is none.
  std::shared_ptr<HeldTerminal> with_id(const std::string& id) const;
  void close(const std::string& id);

 private:
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace banyan
