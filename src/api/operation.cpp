#include "api/operation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/mapped.h"
#include "base/text.h"

namespace banyan {
namespace {

Error bad_argument(const Operation& operation, const std::string& problem) {
  const std::vector<std::string> names = mapped(
      operation.params(), [](const Param& param) { return std::string(param.name) + (param.required ? "" : "?"); });
  return {ErrorKind::usage, problem,
          operation.door == Door::tool ? fmt::format("Call it as {}({}).", operation.name, join(names, ", ")) : ""};
}

/// What the value should have been; empty if it is right.
std::string unmet_expectation(const Param& param, const json::value& value) {
  switch (param.type) {
    case ParamType::flag:
      return value.is_bool() ? "" : "true or false";
    case ParamType::number: {
      json::error_code error;
      const bool fits = value.to_number<std::int64_t>(error) >= param.minimum && !error;
      return fits ? "" : fmt::format("a whole number from {}", param.minimum);
    }
    case ParamType::list:
      return value.is_array() && std::ranges::all_of(value.get_array(), &json::value::is_string) ? ""
                                                                                                 : "a list of strings";
    case ParamType::text:
      break;
  }
  if (!value.is_string()) return "a string";
  const bool offered = std::ranges::find(param.choices, std::string_view(value.get_string())) != param.choices.end();
  return offered || param.choices.empty() ? "" : fmt::format("one of {}", fmt::join(param.choices, ", "));
}

json::object param_schema(const Param& param) {
  constexpr std::array type_names{"string", "integer", "boolean", "array"};
  json::object schema{{"type", type_names.at(static_cast<std::size_t>(param.type))}};
  if (!param.help.empty()) schema["description"] = param.help;
  if (param.type == ParamType::list) schema["items"] = json::object{{"type", "string"}};
  if (!param.choices.empty()) schema["enum"] = to_array({param.choices.begin(), param.choices.end()});
  return schema;
}

}  // namespace

const Operation& find_operation(std::string_view name, bool tool) {
  std::vector<std::string> tools;
  for (const Operation& operation : all_operations()) {
    if (operation.name == name && (operation.door == Door::tool) == tool) return operation;
    if (operation.door == Door::tool) tools.emplace_back(operation.name);
  }
  if (tool) {
    throw Error(ErrorKind::usage, fmt::format("there is no tool named {}", name),
                fmt::format("The tools are: {}.", join(tools, ", ")));
  }
  throw Error(ErrorKind::failed, fmt::format("the daemon does not know the operation {}", name),
              "It may be from an older Banyan. Run `banyan daemon stop`, then try again.");
}

json::object checked_arguments(const Operation& operation, const json::value& arguments) {
  if (!arguments.is_object() && !arguments.is_null()) throw bad_argument(operation, "the arguments must be an object");
  const std::vector<Param> params = operation.params();
  json::object checked;
  for (const auto& [name, value] : arguments.is_null() ? object_at(arguments, "") : arguments.get_object()) {
    const auto param = std::ranges::find(params, std::string_view(name), &Param::name);
    if (param == params.end()) {
      throw bad_argument(operation, fmt::format("unknown argument {}", utf8_prefix(name, 100)));
    }
    if (value.is_null()) continue;
    if (const std::string expected = unmet_expectation(*param, value); !expected.empty()) {
      throw bad_argument(operation, fmt::format("{} must be {}", param->name, expected));
    }
    checked[name] = value;
  }
  for (const Param& param : params) {
    if (param.required && !checked.contains(param.name)) {
      throw bad_argument(operation, fmt::format("{} is missing", param.name));
    }
  }
  return checked;
}

json::object input_schema(const Operation& operation) {
  json::object properties;
  json::array required;
  for (const Param& param : operation.params()) {
    properties[param.name] = param_schema(param);
    if (param.required) required.emplace_back(param.name);
  }
  json::object schema{{"type", "object"}, {"properties", std::move(properties)}};
  if (!required.empty()) schema["required"] = std::move(required);
  return schema;
}

}  // namespace banyan
