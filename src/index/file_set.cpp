#include "index/file_set.h"

#include <fmt/format.h>

#include <algorithm>

namespace banyan {

void Omissions::add(std::string reason) {
  constexpr std::size_t most_named = 5;
  ++count_;
  const auto place = std::ranges::upper_bound(first_, reason);
  first_.insert(place, std::move(reason));
  if (first_.size() > most_named) first_.pop_back();
}

std::vector<std::string> Omissions::summary() const {
  std::vector<std::string> lines = remarks_;
  lines.reserve(lines.size() + first_.size() + 1);
  for (const std::string& reason : first_) lines.push_back(fmt::format("Skipped: {}.", reason));
  if (count_ > first_.size()) lines.push_back(fmt::format("Skipped {} more.", count_ - first_.size()));
  return lines;
}

}  // namespace banyan
