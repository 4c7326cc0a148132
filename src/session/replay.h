#pragma once

#include <map>

#include "session/event.h"

namespace banyan {

/// A conversation as text for a model.
class Replay {
 public:
  void add(const Event& event);

  /// Past `limit` bytes its start is left out, and the text says so.
  std::string text(std::size_t limit = 200'000) const;

 private:
  std::vector<std::string> pieces_;
  std::map<std::string, std::size_t> piece_of_call_;
};

}  // namespace banyan
