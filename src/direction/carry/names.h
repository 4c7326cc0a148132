#pragma once

#include <algorithm>
#include <string_view>

namespace banyan {

/// Whether a file's name matches one of these patterns, which spaces separate. Each can have one `*`.
inline bool is_among(std::string_view name, std::string_view patterns) {
  for (std::size_t at = 0, end = 0; at < patterns.size(); at = end + 1) {
    end = std::min(patterns.find(' ', at), patterns.size());
    const std::string_view pattern = patterns.substr(at, end - at);
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos
            ? name == pattern
            : name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
                  name.ends_with(pattern.substr(star + 1))) {
      return true;
    }
  }
  return false;
}

}  // namespace banyan
