#include "gate/dns.h"

#include <arpa/nameser.h>

namespace banyan {
namespace {

/// Short, since the answer changes once the user allows a name.
constexpr int dns_lifetime_seconds = 1;

int short_at(std::string_view bytes, std::size_t at) {
  return static_cast<unsigned char>(bytes[at]) << 8 | static_cast<unsigned char>(bytes[at + 1]);
}

std::string shorts(std::initializer_list<int> numbers) {
  std::string bytes;
  for (const int number : numbers) bytes += {static_cast<char>(number >> 8), static_cast<char>(number)};
  return bytes;
}

}  // namespace

std::optional<DnsQuery> DnsQuery::parse(std::string_view message) {
  constexpr int reply_or_other_operation = 0xf800;
  if (message.size() <= NS_HFIXEDSZ || (short_at(message, 2) & reply_or_other_operation) != 0 ||
      short_at(message, 4) != 1) {
    return std::nullopt;
  }
  DnsQuery query;
  std::size_t at = NS_HFIXEDSZ;
  while (const std::size_t length = static_cast<unsigned char>(message[at++])) {
    if (length > NS_MAXLABEL || at + length >= message.size() || at + length > NS_HFIXEDSZ + NS_MAXCDNAME) {
      return std::nullopt;
    }
    if (!query.name.empty()) query.name += '.';
    query.name += message.substr(at, length);
    at += length;
  }
  if (at + NS_QFIXEDSZ > message.size()) return std::nullopt;
  query.type = short_at(message, at);
  query.head = message.substr(0, at + NS_QFIXEDSZ);
  return query;
}

std::string dns_answer(const DnsQuery& query, DnsStatus status, const std::vector<Address>& addresses) {
  constexpr int recursive_reply = 0x8180;
  constexpr int name_of_question = 0xc000 + NS_HFIXEDSZ;
  std::string records;
  int count = 0;
  for (const Address& address : addresses) {
    if (query.type != (address.is_v4() ? ns_t_a : ns_t_aaaa)) continue;
    const int size = address.is_v4() ? NS_INADDRSZ : NS_IN6ADDRSZ;
    const std::string record = shorts({name_of_question, query.type, ns_c_in, 0, dns_lifetime_seconds, size}) +
                               std::string(address.bytes.end() - size, address.bytes.end());
    if (query.head.size() + records.size() + record.size() > NS_PACKETSZ) break;
    records += record;
    ++count;
  }
  return query.head.substr(0, 2) + shorts({recursive_reply | static_cast<int>(status), 1, count, 0, 0}) +
         query.head.substr(NS_HFIXEDSZ) + records;
}

}  // namespace banyan
