#include "http/page_pass.h"

#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>

#include "base/from_json.h"

namespace banyan {
namespace {

constexpr Timestamp pass_life_ms = Timestamp{7} * 24 * 60 * 60'000;

using Sha256 = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

// OpenSSL's own HMAC would link all of its providers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
Sha256 padded_digest(std::string_view key, unsigned char pad, const void* data, std::size_t size) {
  std::array<unsigned char, SHA256_CBLOCK> block{};
  for (std::size_t at = 0; at < block.size(); ++at) block.at(at) = (at < key.size() ? key[at] : 0) ^ pad;
  SHA256_CTX state;
  SHA256_Init(&state);
  SHA256_Update(&state, block.data(), block.size());
  SHA256_Update(&state, data, size);
  Sha256 digest{};
  SHA256_Final(digest.data(), &state);
  return digest;
}
#pragma GCC diagnostic pop

/// For a key of up to 64 bytes.
std::string hmac_sha256(std::string_view key, std::string_view message) {
  const Sha256 inner = padded_digest(key, 0x36, message.data(), message.size());
  return fmt::format("{:02x}", fmt::join(padded_digest(key, 0x5c, inner.data(), inner.size()), ""));
}

}  // namespace

std::string PagePass::proof(std::string_view run, std::string_view challenge) const {
  return hmac_sha256(secret, fmt::format("proof {} {} {}", port, run, challenge));
}

std::string PagePass::key(std::string_view run) const { return hmac_sha256(secret, fmt::format("key {}", run)); }

std::vector<PagePass> read_page_passes(const fs::path& file) try {
  auto passes = from_json<std::vector<PagePass>>(parse_json(read_file(file).value_or("[]")));
  std::erase_if(passes,
                [](const PagePass& pass) { return pass.secret.empty() || now() - pass.granted_at > pass_life_ms; });
  return passes;
} catch (const std::exception&) {
  return {};
}

void write_page_passes(const fs::path& file, const std::vector<PagePass>& passes) {
  if (passes.empty()) {
    fs::remove(file);
  } else {
    replace_file(file, json::serialize(json_of(passes)));
  }
}

}  // namespace banyan
