#include "base/json.h"

#include "base/error.h"
#include "base/text.h"

namespace banyan {

const json::value& member(const json::value& parent, std::string_view key) {
  static const json::value absent;
  const json::value* found = parent.is_object() ? parent.get_object().if_contains(key) : nullptr;
  return found != nullptr ? *found : absent;
}

std::string string_at(const json::value& parent, std::string_view key) {
  const auto* text = member(parent, key).if_string();
  return text != nullptr ? std::string(*text) : std::string();
}

std::int64_t integer_at(const json::value& parent, std::string_view key) {
  json::error_code not_an_integer;
  return member(parent, key).to_number<std::int64_t>(not_an_integer);
}

bool bool_at(const json::value& parent, std::string_view key) { return member(parent, key) == true; }

const json::array& array_at(const json::value& parent, std::string_view key) {
  static const json::array empty;
  const auto* found = member(parent, key).if_array();
  return found != nullptr ? *found : empty;
}

const json::object& object_at(const json::value& parent, std::string_view key) {
  static const json::object empty;
  const auto* found = member(parent, key).if_object();
  return found != nullptr ? *found : empty;
}

std::vector<std::string> strings_at(const json::value& parent, std::string_view key) {
  std::vector<std::string> strings;
  for (const auto& item : array_at(parent, key)) {
    if (item.is_string()) strings.emplace_back(item.get_string());
  }
  return strings;
}

json::array to_array(const std::vector<std::string>& strings) {
  json::array array;
  for (const auto& text : strings) array.emplace_back(text);
  return array;
}

json::value parse_json(std::string_view text) {
  json::parse_options options;
  options.max_depth = deepest_json;
  options.allow_invalid_utf8 = true;
  json::error_code error;
  json::value value = json::parse(text, error, {}, options);
  if (error) throw Error(ErrorKind::usage, "invalid JSON: " + error.message());
  return value;
}

std::string public_json(const json::value& value) { return valid_utf8(json::serialize(value)); }

}  // namespace banyan
