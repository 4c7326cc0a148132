#pragma once

#include <map>

#include "chat/event.h"

namespace banyan {

/// A conversation as text for a model.
class Replay {
 public:
  /// Past `limit` bytes its start is left out, and the text says so.
  explicit Replay(std::size_t limit = 200'000) : limit_(limit) {}

  void add(const Event& event);
  std::string finish();

 private:
  /// Keeps only what may yet be shown, so that a long conversation takes no more memory than a short one.
  void end_turn();

  std::size_t limit_;
  std::size_t left_out_ = 0;
  std::string earlier_turns_;
  std::vector<std::string> pieces_;
  std::map<std::string, std::size_t> piece_of_call_;
};

}  // namespace banyan
