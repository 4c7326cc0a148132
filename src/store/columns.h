#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/enums.h"
#include "os/files.h"

// Values go to and from the store by the names of their columns, never by position.
namespace banyan {

/// Strings may hold any bytes. An enum is stored as its word.
struct SqlValue {
  SqlValue(std::nullptr_t) {}
  SqlValue(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  SqlValue(std::string text) : value(std::move(text)) {}
  SqlValue(std::string_view text) : value(std::string(text)) {}
  SqlValue(const char* text) : value(std::string(text)) {}
  SqlValue(const fs::path& path) : value(path.string()) {}
  template <class Enum>
    requires std::is_enum_v<Enum>
  SqlValue(Enum each) : SqlValue(word_of(each)) {}

  /// NULL reads as empty or 0.
  template <class T>
  T as() && {
    if constexpr (std::is_enum_v<T>) {
      return enum_named<T>(std::move(*this).as<std::string>()).value();
    } else {
      auto* held = std::get_if<std::conditional_t<std::integral<T>, std::int64_t, std::string>>(&value);
      return held != nullptr ? static_cast<T>(std::move(*held)) : T();
    }
  }

  std::variant<std::monostate, std::int64_t, std::string> value;
};

/// NULL for an empty text, as a reference to no row needs.
inline SqlValue null_if_empty(const std::string& text) { return text.empty() ? SqlValue(nullptr) : SqlValue(text); }

/// A column's name and the variable that it is written from or read into. Any other value can only be written.
struct Column {
  Column(const char* column, SqlValue constant) : name(column), value(std::move(constant)) {}

  template <class T>
    requires(!std::is_const_v<T>)
  Column(const char* column, T& field)
      : name(column), value(field), set([&field](SqlValue stored) { field = std::move(stored).as<T>(); }) {}

  /// For a type with a text form of its own.
  template <class T, class Pack, class Unpack>
  Column(const char* column, T& field, Pack pack, Unpack unpack)
      : name(column),
        value(std::invoke(pack, field)),
        set([&field, unpack](SqlValue stored) { field = unpack(std::move(stored).as<std::string>()); }) {}

  /// A list, in one text.
  Column(const char* column, std::vector<std::string>& list, char separator);

  const char* name;
  SqlValue value;
  std::function<void(SqlValue)> set;
};

using Columns = std::vector<Column>;

/// How a struct lies in a table. One such function serves both ways, so they cannot disagree.
template <class T>
using ColumnsOf = Columns (*)(T&);

/// Of a query that no struct fits. An expression gets its name with `AS`.
class Row {
 public:
  template <class T = std::string>
  T get(std::string_view column) const {
    return SqlValue(values_[index_of(column)]).as<T>();
  }

 private:
  friend class Database;

  std::size_t index_of(std::string_view column) const;

  std::shared_ptr<const std::vector<std::string>> names_;
  std::vector<SqlValue> values_;
};

}  // namespace banyan
