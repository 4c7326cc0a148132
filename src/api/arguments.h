#pragma once

#include "api/operation.h"
#include "base/from_json.h"

// Each macro declares one member of an argument struct: its type, its name, its help, and then any of `Param`'s
// `.letter`, `.choices`, `.minimum` and `.names`. The type is bool, std::int64_t, std::string, a described enum, a
// vector of strings, or an optional of one. An absent argument keeps its default, which may follow as `= 20`.
// A member that is itself an argument struct needs no macro, and its arguments take its place.
#define BANYAN_OPTION(Type, member, ...) BANYAN_ARGUMENT(false, false, Type, member, __VA_ARGS__)
#define BANYAN_REQUIRED(Type, member, ...) BANYAN_ARGUMENT(true, false, Type, member, __VA_ARGS__)
#define BANYAN_POSITIONAL(Type, member, ...) BANYAN_ARGUMENT(true, true, Type, member, __VA_ARGS__)
#define BANYAN_OPTIONAL_POSITIONAL(Type, member, ...) BANYAN_ARGUMENT(false, true, Type, member, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BANYAN_ARGUMENT(is_required, is_positional, Type, member, text, ...)                  \
  static Param param_for(MemberKey<member_key(#member)>) {                                    \
    return {.help = text, .required = is_required, .positional = is_positional, __VA_ARGS__}; \
  }                                                                                           \
  Type member
// NOLINTEND(bugprone-macro-parentheses)

namespace banyan {

using Strings = std::vector<std::string>;

/// Leads from the name that Boost.Describe has for a member to the `Param` that was declared with it.
template <std::uint64_t>
struct MemberKey {};

constexpr std::uint64_t member_key(std::string_view name) {
  std::uint64_t key = 0;
  for (const char letter : name) key = key * 131 + letter;
  return key;
}

/// Converts to any member, which lets a struct's members be counted.
struct AnyMember {
  template <class T>
  operator T() const;
};

template <class Arguments, std::size_t... listed>
constexpr bool has_more_members(std::index_sequence<listed...>) {
  return requires { Arguments{(void(listed), AnyMember())..., AnyMember()}; };
}

template <class T>
void set_param_type(Param& param) {
  if constexpr (is_a<T, std::optional>) {
    set_param_type<typename T::value_type>(param);
  } else if constexpr (std::is_enum_v<T>) {
    if (param.choices.empty()) param.choices = enum_words<T>();
  } else if constexpr (!std::same_as<T, std::string>) {
    static_assert(std::same_as<T, bool> || std::same_as<T, std::int64_t> || std::same_as<T, Strings>);
    param.type = std::same_as<T, bool> ? ParamType::flag : std::is_integral_v<T> ? ParamType::number : ParamType::list;
  }
}

template <class Arguments>
void add_params(std::vector<Param>& params);

template <std::uint64_t key, class T, class Owner>
void add_param(std::vector<Param>& params, std::string_view name, T Owner::*) {
  if constexpr (DescribedStruct<T>) {
    add_params<T>(params);
  } else {
    params.push_back(Owner::param_for(MemberKey<key>()));
    params.back().name = public_name(name);
    set_param_type<T>(params.back());
  }
}

template <class Arguments>
void add_params(std::vector<Param>& params) {
  using namespace boost::describe;
  using Listed = boost::mp11::mp_append<describe_bases<Arguments, mod_public>, describe_members<Arguments, mod_public>>;
  static_assert(!has_more_members<Arguments>(std::make_index_sequence<boost::mp11::mp_size<Listed>::value>()),
                "BOOST_DESCRIBE_STRUCT must list every argument");
  for_each_member<Arguments>(
      [&]<class Member>(Member) { add_param<member_key(Member::name)>(params, Member::name, Member::pointer); });
}

template <class Arguments>
std::vector<Param> params_of() {
  std::vector<Param> params;
  add_params<Arguments>(params);
  return params;
}

/// From the result of `checked_arguments`.
template <class Arguments>
Arguments arguments_from(const json::value& checked) {
  Arguments arguments{};
  for_each_member<Arguments>([&](auto described) {
    auto& value = arguments.*described.pointer;
    using Value = std::remove_reference_t<decltype(value)>;
    if constexpr (DescribedStruct<Value>) {
      value = arguments_from<Value>(checked);
    } else {
      read_json(member(checked, public_name(described.name)), value);
    }
  });
  return arguments;
}

}  // namespace banyan
