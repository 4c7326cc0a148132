#pragma once

#include <boost/describe.hpp>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <string_view>
#include <vector>

// The words for the values of an enum that Boost.Describe knows, as people type them and as they are stored.
namespace banyan {

/// A name that C++ reserves is declared with an underscore at its end, as in `continue_`.
constexpr std::string_view public_name(std::string_view identifier) {
  return identifier.ends_with('_') ? identifier.substr(0, identifier.size() - 1) : identifier;
}

/// The enumerator's name. An enum with other words, such as "read-only", has a `name_of` that gives them.
template <class Enum>
std::string_view word_of(Enum value) {
  if constexpr (requires { name_of(value); }) {
    return name_of(value);
  } else {
    return public_name(boost::describe::enum_to_string(value, ""));
  }
}

template <class Enum>
std::vector<std::string_view> enum_words() {
  std::vector<std::string_view> words;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
      [&](auto each) { words.push_back(word_of(each.value)); });
  return words;
}

template <class Enum>
std::optional<Enum> enum_named(std::string_view word) {
  std::optional<Enum> found;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>([&](auto each) {
    if (word_of(each.value) == word) found = each.value;
  });
  return found;
}

}  // namespace banyan
