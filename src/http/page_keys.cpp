#include "http/page_keys.h"

#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <sys/random.h>

#include <array>

#include "base/error.h"

namespace banyan {
namespace {

constexpr std::size_t kept_grants = 64;

std::string new_secret() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw system_error("get random bytes");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool same_secret(std::string_view given, std::string_view known) {
  return !known.empty() && given.size() == known.size() && CRYPTO_memcmp(given.data(), known.data(), known.size()) == 0;
}

}  // namespace

PageGrant PageKeys::issue(Caller caller) {
  const std::lock_guard lock(mutex_);
  if (grants_.size() == kept_grants) grants_.pop_front();
  return grants_.emplace_back(PageGrant{new_secret(), new_secret(), std::move(caller)});
}

std::optional<PageGrant> PageKeys::redeem(std::string_view secret) {
  const std::lock_guard lock(mutex_);
  for (PageGrant& grant : grants_) {
    const bool is_ticket = same_secret(secret, grant.ticket);
    if (is_ticket) grant.ticket.clear();
    if (is_ticket || same_secret(secret, grant.key)) return grant;
  }
  return std::nullopt;
}

}  // namespace banyan
