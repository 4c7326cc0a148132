#include "base/base64.h"

#include <boost/beast/core/detail/base64.hpp>

namespace banyan {

namespace beast_base64 = boost::beast::detail::base64;

std::string base64(std::string_view bytes) {
  std::string text(beast_base64::encoded_size(bytes.size()), '\0');
  beast_base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(beast_base64::decoded_size(text.size()) + 3, '\0');
  const auto [written, read] = beast_base64::decode(bytes.data(), text.data(), text.size());
  if (text.find_first_not_of('=', read) != std::string_view::npos) return std::nullopt;
  bytes.resize(written);
  return bytes;
}

}  // namespace banyan
