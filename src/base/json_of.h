#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <ranges>
#include <variant>

#include "base/enums.h"
#include "base/json.h"
#include "base/time.h"

// The JSON of a struct, from the bases, members and const functions that its BOOST_DESCRIBE_STRUCT lists.
// A type whose JSON has another shape than its members has a function `json_view(const T&)` that returns that shape.
// Boost.JSON's own `value_from` cannot leave a member out, and takes no bases.
namespace banyan {

/// A member that is left out when it has no value. A plain `std::optional` is null instead.
template <class T>
struct Omittable : std::optional<T> {
  using std::optional<T>::optional;
  Omittable(std::optional<T> given) : std::optional<T>(std::move(given)) {}
};

/// A struct whose members count as those of the struct around it, and are all left out when it has no value.
template <class T>
struct Spread : std::optional<T> {
  using std::optional<T>::optional;
};

/// An object whose keys are data, in the order given. A `std::map` gives one too.
template <class T>
using Keyed = std::vector<std::pair<std::string, T>>;

/// A plain `Timestamp` is a number.
struct IsoTime {
  Timestamp time = 0;
};
inline std::string json_view(IsoTime shown) { return iso_time(shown.time); }

/// For an `optional` or an `Omittable` member that stands for an empty string or list, or for 0.
template <class T>
std::optional<T> unless_empty(T value) {
  return value == T() ? std::nullopt : std::optional<T>(std::move(value));
}

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Parameters>
inline constexpr bool is_a<Template<Parameters...>, Template> = true;

template <class T>
concept DescribedStruct = boost::describe::has_describe_members<T>::value;
/// A view may derive from the type that it shows, and is then not shown again.
template <class T>
concept HasJsonView = !DescribedStruct<T> && requires(const T& value) { json_view(value); };
template <class T>
concept JsonAlready = std::same_as<T, json::value> || std::same_as<T, json::object> || std::same_as<T, json::array>;
template <class T>
concept JsonText = std::same_as<T, std::filesystem::path> || std::convertible_to<T, std::string_view>;
template <class T>
concept KeyedRange = is_a<typename T::value_type, std::pair>;

/// Calls `visit` with the descriptor of each member of a struct, those of its bases first.
template <class T>
void for_each_member(const auto& visit) {
  using namespace boost::describe;
  [&]<template <class...> class List, class... Members>(List<Members...>) {
    (visit(Members()), ...);
  }(describe_members<T, mod_public | mod_inherited | mod_any_member>());
}

template <class T>
json::value json_of(const T& value);

template <class T>
void add_members(json::object& object, const T& value) {
  for_each_member<T>([&](auto described) {
    const auto& field = std::invoke(described.pointer, value);
    using Field = std::remove_cvref_t<decltype(field)>;
    if constexpr (is_a<Field, Spread>) {
      if (field) add_members(object, *field);
    } else if constexpr (is_a<Field, Omittable>) {
      if (field) object[public_name(described.name)] = json_of(*field);
    } else {
      object[public_name(described.name)] = json_of(field);
    }
  });
}

template <class T>
json::value json_of(const T& value) {
  if constexpr (HasJsonView<T>) {
    return json_of(json_view(value));
  } else if constexpr (std::same_as<T, std::monostate>) {
    return nullptr;
  } else if constexpr (std::is_arithmetic_v<T> || JsonAlready<T>) {
    return value;
  } else if constexpr (std::same_as<T, std::filesystem::path>) {
    return json::string(value.native());
  } else if constexpr (JsonText<T>) {
    return json::string(std::string_view(value));
  } else if constexpr (std::is_enum_v<T>) {
    return json::string(word_of(value));
  } else if constexpr (is_a<T, std::optional>) {
    return value ? json_of(*value) : json::value();
  } else if constexpr (is_a<T, std::variant>) {
    return std::visit([](const auto& held) { return json_of(held); }, value);
  } else if constexpr (DescribedStruct<T>) {
    json::object object;
    add_members(object, value);
    return object;
  } else if constexpr (KeyedRange<T>) {
    json::object object;
    for (const auto& [key, item] : value) object[std::string(key)] = json_of(item);
    return object;
  } else {
    static_assert(std::ranges::range<T>, "this type needs a BOOST_DESCRIBE_STRUCT or a json_view");
    json::array array;
    for (const auto& item : value) array.push_back(json_of(item));
    return array;
  }
}

}  // namespace banyan
