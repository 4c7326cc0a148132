#include "base/ids.h"

#include <random>
#include <string_view>

namespace banyan {

std::string new_id(char prefix) {
  constexpr std::string_view alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
  thread_local std::random_device random;
  std::string id{prefix, '-'};
  for (int i = 0; i < 10; ++i) id += alphabet[random() % alphabet.size()];
  return id;
}

}  // namespace banyan
