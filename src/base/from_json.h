#pragma once

#include "base/json_of.h"

// The way back from `json_of`, for what Banyan itself has written. What is absent, null or of another type keeps its
// default, and so does a member whose type has a `json_view`, unless that type has a `read_json` of its own.
namespace banyan {

template <class T>
void read_json(const json::value& given, T& value) {
  if (given.is_null()) return;
  if constexpr (HasJsonView<T> || std::same_as<T, std::monostate>) {
    return;
  } else if constexpr (is_a<T, std::optional> || is_a<T, Omittable>) {
    read_json(given, value.emplace());
  } else if constexpr (std::same_as<T, bool>) {
    if (given.is_bool()) value = given.get_bool();
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (given.is_number()) value = given.to_number<T>();
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::filesystem::path>) {
    if (given.is_string()) value = std::string_view(given.get_string());
  } else if constexpr (std::is_enum_v<T>) {
    if (given.is_string()) value = enum_named<T>(given.get_string()).value_or(value);
  } else if constexpr (DescribedStruct<T>) {
    for_each_member<T>([&]<class Member>(Member) {
      if constexpr (std::is_member_object_pointer_v<decltype(Member::pointer)>) {
        read_json(member(given, public_name(Member::name)), value.*Member::pointer);
      }
    });
  } else if constexpr (KeyedRange<T>) {
    if (!given.is_object()) return;
    for (const auto& [key, item] : given.get_object()) read_json(item, value[std::string(key)]);
  } else if (given.is_array()) {
    value.clear();
    for (const json::value& item : given.get_array()) read_json(item, value.emplace_back());
  }
}

template <class T>
T from_json(const json::value& given) {
  T value{};
  read_json(given, value);
  return value;
}

}  // namespace banyan
