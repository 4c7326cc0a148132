#include "network/machine.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "gate/host.h"
#include "git/config.h"

namespace banyan {
namespace {

constexpr const char* hosts_file = "/etc/hosts";
constexpr const char* resolver_file = "/etc/resolv.conf";
constexpr Timestamp own_addresses_kept_ms = 1000;

/// Each line's first word, with each of its other words.
std::vector<std::pair<std::string, std::string>> word_pairs_in(const fs::path& file) {
  std::vector<std::pair<std::string, std::string>> pairs;
  const std::string text = read_git_file(file);
  for (const std::string_view line : split(without_bom(text), '\n')) {
    std::istringstream words(std::string(line.substr(0, line.find_first_of("#;"))));
    std::string first;
    words >> first;
    for (std::string word; words >> word;) pairs.emplace_back(first, word);
  }
  return pairs;
}

}  // namespace

std::string stamp_of_files(const std::vector<fs::path>& files) {
  std::string stamps;
  for (const fs::path& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamps += fmt::format("{} {} {} {},", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return stamps;
}

void Machine::refresh() {
  const std::string stamps = stamp_of_files({hosts_file, resolver_file});
  if (std::exchange(stamps_, stamps) == stamps) return;
  names_.clear();
  addresses_.clear();
  for (const auto& [number, word] : word_pairs_in(hosts_file)) {
    const auto address = Address::parse(number);
    const auto name = canonical_host(word);
    if (!address || !name || *name == local_host) continue;
    // A list that blocks hosts gives them 0.0.0.0, which is no name for loopback.
    names_.emplace(*address, *name);
    addresses_.emplace(*name, address->destination());
  }
  name_servers_.clear();
  search_domains_.clear();
  for (const auto& [key, word] : word_pairs_in(resolver_file)) {
    const auto address = Address::parse(word.substr(0, word.find('%')));
    if (key == "nameserver" && address) name_servers_.push_back(address->destination());
    if (key == "search" || key == "domain") search_domains_.push_back('.' + canonical_host(word).value_or(""));
  }
  if (name_servers_.empty()) name_servers_.push_back(Address::loopback(true));
}

AddressClass Machine::class_of(const Address& address) {
  const std::lock_guard lock(mutex_);
  if (std::abs(now() - own_read_at_) > own_addresses_kept_ms) {
    own_ = own_addresses();
    own_read_at_ = now();
  }
  return banyan::class_of(address, own_);
}

std::vector<std::string> Machine::names_of(const Address& address) {
  const std::lock_guard lock(mutex_);
  refresh();
  std::vector<std::string> names;
  for (auto [entry, end] = names_.equal_range(address); entry != end; ++entry) names.push_back(entry->second);
  return names;
}

std::vector<Address> Machine::addresses_of(const std::string& name) {
  const std::lock_guard lock(mutex_);
  refresh();
  std::vector<Address> addresses;
  for (auto [entry, end] = addresses_.equal_range(name); entry != end; ++entry) addresses.push_back(entry->second);
  return addresses;
}

bool Machine::is_name_server(const Address& address) {
  const std::lock_guard lock(mutex_);
  refresh();
  return std::ranges::count(name_servers_, address) > 0;
}

std::string Machine::without_search_domain(const std::string& name) {
  const std::lock_guard lock(mutex_);
  refresh();
  std::size_t longest = 0;
  for (const std::string& domain : search_domains_) {
    if (name.ends_with(domain)) longest = std::max(longest, domain.size());
  }
  return name.substr(0, name.size() - longest);
}

}  // namespace banyan
