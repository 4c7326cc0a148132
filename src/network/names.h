#pragma once

#include <map>
#include <mutex>

#include "base/time.h"
#include "gate/address.h"

namespace banyan {

/// The addresses that a session's lookups were answered with, so that a connection can be traced to its name.
class Names {
 public:
  struct Resolution {
    std::vector<Address> addresses;
    bool temporary = false;  // of a failure
    Timestamp time = 0;
  };

  /// Sends the name to the machine's resolver, so only for one that is allowed.
  Resolution resolve(const std::string& name);
  /// Those that resolved to the address, the latest first.
  std::vector<std::string> resolved_to(const Address& address) const;

  /// An address in 198.19.0.0/16, which is set aside for tests, for a name that has not been decided on.
  Address stand_in_for(const std::string& name);
  std::optional<std::string> standing_behind(const Address& address) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Resolution> resolved_;
  std::map<Address, std::vector<std::string>> names_;
  std::vector<std::string> stand_ins_;
  std::size_t stand_ins_given_ = 0;
};

}  // namespace banyan
