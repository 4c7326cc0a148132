#include "http/page_keys.h"

#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <sys/random.h>

#include <array>

#include "base/error.h"
#include "base/mapped.h"
#include "base/thread.h"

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

PageKeys::PageKeys(fs::path pass_file)
    : pass_file_(std::move(pass_file)), run_(new_secret()), left_passes_(read_page_passes(pass_file_)) {}

PageGrant PageKeys::issue(Caller caller) {
  const std::lock_guard lock(mutex_);
  if (grants_.size() == kept_grants) grants_.pop_front();
  return grants_.emplace_back(PageGrant{new_secret(), new_secret(), std::move(caller), now()});
}

std::optional<PageGrant> PageKeys::redeem(std::string_view secret) {
  const std::lock_guard lock(mutex_);
  for (PageGrant& grant : grants_) {
    const bool is_ticket = same_secret(secret, grant.ticket);
    if (is_ticket) grant.ticket.clear();
    if (is_ticket || same_secret(secret, grant.key)) return grant;
  }
  for (const HeldPass& held : passes_) {
    if (same_secret(secret, held.grant.key)) return held.grant;
  }
  return std::nullopt;
}

PagePass PageKeys::pass_for(const PageGrant& grant, int port) {
  const std::lock_guard lock(mutex_);
  for (const HeldPass& held : passes_) {
    if (held.pass.port == port && (held.bought_with == grant.key || held.grant.key == grant.key)) return held.pass;
  }
  if (passes_.size() >= kept_grants) passes_.pop_front();
  PagePass pass{new_secret(), new_secret(), port, grant.granted_at};
  passes_.push_back({pass, {pass.key(run_), "", grant.caller, pass.granted_at}, grant.key});
  // A full disk must not close the page. The pass then serves this run alone.
  run_and_log_failure([this] { store_passes(); });
  return pass;
}

std::optional<std::string> PageKeys::answer_challenge(std::string_view pass_id, std::string_view challenge,
                                                      int port) const {
  const std::lock_guard lock(mutex_);
  for (const HeldPass& held : passes_) {
    if (held.pass.port == port && same_secret(pass_id, held.pass.id))
      return run_ + ' ' + held.pass.proof(run_, challenge);
  }
  return std::nullopt;
}

bool PageKeys::has_left_passes() const {
  const std::lock_guard lock(mutex_);
  return !left_passes_.empty();
}

void PageKeys::take_over(const Caller& caller, const std::function<bool(int port)>& listen) {
  const std::lock_guard lock(mutex_);
  const std::vector<PagePass> left = std::exchange(left_passes_, {});
  for (const PagePass& pass : left) {
    if (listen(pass.port)) passes_.push_back({pass, {pass.key(run_), "", caller, pass.granted_at}});
  }
  if (passes_.size() != left.size()) run_and_log_failure([this] { store_passes(); });
}

void PageKeys::drop_passes() {
  const std::lock_guard lock(mutex_);
  passes_.clear();
  left_passes_.clear();
  store_passes();
}

void PageKeys::store_passes() const { write_page_passes(pass_file_, mapped(passes_, &HeldPass::pass)); }

}  // namespace banyan
