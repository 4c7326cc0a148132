#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/address.h"

// As much of DNS as answering a program's resolver takes.
namespace banyan {

inline constexpr int dns_port = 53;

struct DnsQuery {
  std::string name;  // as it was sent, with any bytes
  int type = 0;
  std::string head;  // the message, up to the end of its question

  /// Nothing unless the message is a query with one question.
  static std::optional<DnsQuery> parse(std::string_view message);
};

enum class DnsStatus { found = 0, try_again = 2, unknown_name = 3 };

/// Holds those of the addresses that are of the type asked for, as many as fit in a datagram.
std::string dns_answer(const DnsQuery& query, DnsStatus status, const std::vector<Address>& addresses);

}  // namespace banyan
