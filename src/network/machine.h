#pragma once

#include <map>
#include <mutex>

#include "base/time.h"
#include "gate/address.h"
#include "os/files.h"

namespace banyan {

/// What this machine says of names and addresses, without any lookup.
class Machine {
 public:
  AddressClass class_of(const Address& address);

  /// From the hosts file, which a program reads by itself, so that the gate sees only the address.
  std::vector<std::string> names_of(const Address& address);
  std::vector<Address> addresses_of(const std::string& name);

  bool is_name_server(const Address& address);
  /// The name as it was before a resolver added a search domain, if it ends in one.
  std::string without_search_domain(const std::string& name);

 private:
  void refresh();

  std::mutex mutex_;
  std::vector<Address> own_;
  Timestamp own_read_at_ = 0;
  std::string stamps_;
  std::multimap<Address, std::string> names_;
  std::multimap<std::string, Address> addresses_;
  std::vector<Address> name_servers_;
  std::vector<std::string> search_domains_;
};

/// Changes whenever one of the files does.
std::string stamp_of_files(const std::vector<fs::path>& files);

}  // namespace banyan
