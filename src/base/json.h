#pragma once

#include <boost/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace banyan {

namespace json = boost::json;

// Lenient readers for other programs' messages: a member that is absent or of another type reads as empty.
const json::value& member(const json::value& parent, std::string_view key);
std::string string_at(const json::value& parent, std::string_view key);
std::int64_t integer_at(const json::value& parent, std::string_view key);
bool bool_at(const json::value& parent, std::string_view key);
const json::array& array_at(const json::value& parent, std::string_view key);
const json::object& object_at(const json::value& parent, std::string_view key);
std::vector<std::string> strings_at(const json::value& parent, std::string_view key);

json::array to_array(const std::vector<std::string>& strings);

inline constexpr std::size_t deepest_json = 128;

/// Strings may hold any bytes, as file names do. Throws `Error` on bad syntax or nesting past `deepest_json` levels.
json::value parse_json(std::string_view text);

/// One line of valid JSON for other programs, whatever bytes the strings hold.
std::string public_json(const json::value& value);

}  // namespace banyan
