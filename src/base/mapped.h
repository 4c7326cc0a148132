#pragma once

#include <functional>
#include <vector>

namespace banyan {

/// What a function, or a pointer to a member, gives for each item. C++20 has no `std::ranges::to`.
template <class Items, class Function>
auto mapped(const Items& items, const Function& function) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace banyan
