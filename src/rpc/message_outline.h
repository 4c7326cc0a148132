#pragma once

#include "base/json.h"

namespace banyan {

/// The top level of a message that cannot be parsed whole, taken in bounded memory. Without its id, whoever sent the
/// message or awaits it would wait for ever.
class MessageOutline {
 public:
  explicit MessageOutline(std::string_view start = {}) { add(start); }

  void add(std::string_view piece);

  /// With null for each array, object and long string in it; null itself if even that is no JSON.
  json::value envelope() const;
  std::size_t deepest() const { return deepest_; }
  /// How many it holds at all levels, about.
  std::size_t values() const { return values_; }

 private:
  void add_in_string(char byte);
  void keep(std::string_view bytes);

  std::string text_;
  std::string string_;  // the start of the one that is open; empty outside strings
  bool escaped_ = false;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;
  std::size_t values_ = 0;
};

}  // namespace banyan
