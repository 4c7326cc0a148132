#pragma once

#include "base/json_of.h"

// The way back from `json_of`, for what Banyan itself has written. What is absent or null keeps its default, and so
// does a member whose type has a `json_view`, unless that type has a `read_json` of its own.
namespace banyan {

template <class T>
void read_json(const json::value& given, T& value) {
  if (given.is_null()) return;
  if constexpr (HasJsonView<T> || std::same_as<T, std::monostate>) {
    return;
  } else if constexpr (is_a<T, std::optional> || is_a<T, Omittable>) {
    read_json(given, value.emplace());
  } else if constexpr (std::same_as<T, bool>) {
    value = given.as_bool();
  } else if constexpr (std::is_arithmetic_v<T>) {
    value = given.to_number<T>();
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::filesystem::path>) {
    value = std::string_view(given.as_string());
  } else if constexpr (std::is_enum_v<T>) {
    value = enum_named<T>(given.as_string()).value_or(value);
  } else if constexpr (DescribedStruct<T>) {
    for_each_member<T>([&]<class Member>(Member) {
      if constexpr (std::is_member_object_pointer_v<decltype(Member::pointer)>) {
        read_json(member(given, public_name(Member::name)), value.*Member::pointer);
      }
    });
  } else if constexpr (KeyedRange<T>) {
    for (const auto& [key, item] : given.as_object()) read_json(item, value[std::string(key)]);
  } else {
    value.clear();
    for (const json::value& item : given.as_array()) read_json(item, value.emplace_back());
  }
}

template <class T>
T from_json(const json::value& given) {
  T value{};
  read_json(given, value);
  return value;
}

}  // namespace banyan
