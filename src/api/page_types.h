#pragma once

#include <map>
#include <typeindex>

#include "base/json_of.h"

namespace banyan {

/// The text of web/src/daemon/operations.ts: the arguments and the reply of every operation, in TypeScript.
std::string page_types();

/// Gives the TypeScript type of what `json_of` makes of a C++ type. Structs and enums keep their names.
class PageTypes {
 public:
  template <class T>
  std::string of() {
    if constexpr (HasJsonView<T>) {
      return of<std::remove_cvref_t<decltype(json_view(std::declval<const T&>()))>>();
    } else if constexpr (std::same_as<T, std::monostate>) {
      return "null";
    } else if constexpr (std::is_arithmetic_v<T>) {
      return std::same_as<T, bool> ? "boolean" : "number";
    } else if constexpr (JsonAlready<T> || JsonText<T>) {
      return JsonAlready<T> ? "unknown" : "string";
    } else if constexpr (std::is_enum_v<T>) {
      return declare(typeid(T), [](PageTypes&) { return one_of(enum_words<T>()); });
    } else if constexpr (is_a<T, std::optional>) {
      return of<typename T::value_type>() + " | null";
    } else if constexpr (is_a<T, std::variant>) {
      return of_any(std::type_identity<T>());
    } else if constexpr (DescribedStruct<T>) {
      return declare(typeid(T), [](PageTypes& types) { return types.of_members<T>(); });
    } else if constexpr (KeyedRange<T>) {
      return "Record<string, " + of<typename T::value_type::second_type>() + ">";
    } else {
      return list_of(of<typename T::value_type>());
    }
  }

  /// Of all that were named so far, sorted.
  std::string declarations() const;

  static std::string one_of(const std::vector<std::string_view>& words);

 private:
  struct Members {
    std::vector<std::string> own;
    std::string spread;

    void add(std::string_view name, bool omittable, const std::string& type);
    std::string type() const;
  };

  struct Declaration {
    std::type_index source;
    std::string type;
  };

  template <class... Held>
  std::string of_any(std::type_identity<std::variant<Held...>>) {
    return ((" | " + of<Held>()) + ...).substr(3);
  }

  template <class T>
  std::string of_members() {
    Members members;
    for_each_member<T>([&]<class Member>(Member) {
      using Field = std::remove_cvref_t<std::invoke_result_t<decltype(Member::pointer), const T&>>;
      if constexpr (is_a<Field, Spread>) {
        members.spread += " & Partial<" + of<typename Field::value_type>() + ">";
      } else if constexpr (is_a<Field, Omittable>) {
        members.add(Member::name, true, of<typename Field::value_type>());
      } else {
        members.add(Member::name, false, of<Field>());
      }
    });
    return members.type();
  }

  /// Returns the name. Throws if two types have it.
  std::string declare(std::type_index source, std::string (*define)(PageTypes&));
  static std::string list_of(const std::string& item);

  std::map<std::string, Declaration> declared_;
};

}  // namespace banyan
