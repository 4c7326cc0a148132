#include "network/names.h"

#include <algorithm>

#include "gate/proxy.h"

namespace banyan {
namespace {

constexpr std::uint32_t first_stand_in = 0xc613'0001;
constexpr std::size_t most_names = 4096;
constexpr std::size_t most_names_of_address = 32;
/// Enough for the two queries of one lookup, and for the connection that follows.
constexpr Timestamp resolution_kept_ms = 3000;

}  // namespace

Names::Resolution Names::resolve(const std::string& name) {
  std::unique_lock lock(mutex_);
  const auto known = resolved_.find(name);
  if (known != resolved_.end() && std::abs(now() - known->second.time) < resolution_kept_ms) return known->second;
  lock.unlock();
  Resolution resolution;
  resolution.addresses = resolve_host(name, &resolution.temporary);
  resolution.time = now();
  lock.lock();
  if (resolved_.size() >= most_names) resolved_.clear();
  if (names_.size() >= most_names) names_.clear();
  for (const Address& address : resolution.addresses) {
    auto& names = names_[address];
    std::erase(names, name);
    names.insert(names.begin(), name);
    names.resize(std::min(names.size(), most_names_of_address));
  }
  return resolved_[name] = resolution;
}

std::vector<std::string> Names::resolved_to(const Address& address) const {
  const std::lock_guard lock(mutex_);
  const auto found = names_.find(address);
  return found != names_.end() ? found->second : std::vector<std::string>();
}

Address Names::stand_in_for(const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::size_t index = std::ranges::find(stand_ins_, name) - stand_ins_.begin();
  if (index == stand_ins_.size()) {
    index = stand_ins_given_++ % most_names;
    stand_ins_.resize(std::max(stand_ins_.size(), index + 1));
    stand_ins_[index] = name;
  }
  return Address::v4(first_stand_in + index);
}

std::optional<std::string> Names::standing_behind(const Address& address) const {
  const std::lock_guard lock(mutex_);
  const std::uint32_t index = address.number() - first_stand_in;
  return address.is_v4() && index < stand_ins_.size() ? std::optional(stand_ins_[index]) : std::nullopt;
}

}  // namespace banyan
