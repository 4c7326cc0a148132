#include "http/page_pass.h"

#include <fmt/format.h>

#include "base/from_json.h"
#include "git/binary_reader.h"
#include "git/objects/id_hasher.h"

namespace banyan {
namespace {

constexpr Timestamp pass_life_ms = Timestamp{7} * 24 * 60 * 60'000;

std::string padded_digest(std::string key, char pad, std::string_view message) {
  key.resize(SHA256_CBLOCK);
  for (char& byte : key) byte = static_cast<char>(byte ^ pad);
  return IdHasher(SHA256_DIGEST_LENGTH).add(key).add(message).finish();
}

/// For a key of up to 64 bytes. OpenSSL's own would link all of its providers.
std::string hmac_sha256(const std::string& key, std::string_view message) {
  return hex_of(padded_digest(key, 0x5c, padded_digest(key, 0x36, message)));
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
