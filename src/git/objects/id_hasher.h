#pragma once

#include <openssl/sha.h>

#include <charconv>
#include <string>
#include <string_view>

namespace banyan {

/// The bytes of an id that is spelled in hexadecimal.
inline std::string raw_id(std::string_view hex) {
  std::string raw(hex.size() / 2, '\0');
  for (std::size_t at = 0; at < raw.size(); ++at) {
    unsigned char byte = 0;
    std::from_chars(&hex[2 * at], &hex[2 * at] + 2, byte, 16);
    raw[at] = static_cast<char>(byte);
  }
  return raw;
}

// OpenSSL would have us use EVP, which links most of the library and loads its configuration and providers.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/// SHA-1 or SHA-256, whichever has ids of this many bytes.
class IdHasher {
 public:
  explicit IdHasher(std::size_t id_size) : is_short_(id_size == SHA_DIGEST_LENGTH) {
    is_short_ ? SHA1_Init(&short_) : SHA256_Init(&long_);
  }

  IdHasher& add(std::string_view bytes) {
    is_short_ ? SHA1_Update(&short_, bytes.data(), bytes.size()) : SHA256_Update(&long_, bytes.data(), bytes.size());
    return *this;
  }

  /// As bytes.
  std::string finish() {
    std::string id(is_short_ ? SHA_DIGEST_LENGTH : SHA256_DIGEST_LENGTH, '\0');
    auto* output = reinterpret_cast<unsigned char*>(id.data());
    is_short_ ? SHA1_Final(output, &short_) : SHA256_Final(output, &long_);
    return id;
  }

 private:
  bool is_short_;
  SHA_CTX short_{};
  SHA256_CTX long_{};
};

#pragma GCC diagnostic pop

}  // namespace banyan
