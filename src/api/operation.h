#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace banyan {

class PageTypes;
class Request;

enum class ParamType { text, number, flag, list };

/// One argument. On the command line it is positional or `--name`, with dashes for underscores.
struct Param {
  std::string_view name;
  std::string_view help;
  ParamType type = ParamType::text;
  bool required = false;
  bool positional = false;
  char letter = 0;  // its short option
  std::vector<std::string_view> choices;
  std::int64_t minimum = 0;  // of a number
  std::string_view names;    // "workspace", "direction" or "agent", if a positional one names one that exists
  bool once = false;         // a repeat is refused, where users would expect it to add and not to override
};

/// What an operation does to the user's files.
enum class Effect {
  reads,
  records,   // changes only Banyan's own state, or adds without overwriting
  discards,  // like `records`, but deletes or ends something
  writes,
  executes,  // runs a program, which can do anything that the sandbox allows
};

/// Who can call an operation.
enum class Door {
  command,   // a person: "workspace.create" is `banyan workspace create`
  tool,      // an agent too, over MCP and through `banyan tool`
  internal,  // Banyan's own clients, on a person's behalf
  session,   // Banyan's own clients, from inside a sandbox too
};

/// Which of -w and -d a command depends on.
enum class Reach { machine, workspace, direction };

struct Reply {
  std::string text;     // for a person or a model
  json::value data;     // for `--json` and for Banyan's own clients
  int exit_status = 0;  // other than 0, it marks a tool result as an error
};

/// What `handler_of` makes of a function that takes an argument struct and returns a reply struct.
struct Handler {
  Reply (*run)(Request&) = nullptr;
  std::vector<Param> (*params)() = nullptr;
  std::string (*reply_type)(PageTypes&) = nullptr;
};

/// Declared once; the command line and MCP are doors onto these declarations.
struct Operation {
  std::string_view name;  // a tool and a command may share one
  Reach reach = Reach::workspace;
  Door door = Door::command;
  Effect effect = Effect::reads;
  std::string_view summary;
  Handler handler;            // only its `params`, for a command that runs in the client
  bool needs_primary = true;  // else another project stands in for a missing primary one

  std::vector<Param> params() const { return handler.params != nullptr ? handler.params() : std::vector<Param>(); }
};

using Operations = std::vector<Operation>;

const Operations& all_operations();

/// Throws if there is none.
const Operation& find_operation(std::string_view name, bool tool);

/// Checks names, types and ranges, and drops null values.
json::object checked_arguments(const Operation& operation, const json::value& arguments);

/// The JSON Schema of the arguments.
json::object input_schema(const Operation& operation);

}  // namespace banyan
