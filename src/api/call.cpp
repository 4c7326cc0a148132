#include "api/call.h"

#include "api/operation.h"

namespace banyan {

json::value to_json(const Call& call) {
  json::object env;
  for (const auto& [name, value] : call.caller.env) env[name] = value;
  return json::object{{"operation", call.operation},     {"tool", call.tool},
                      {"arguments", call.arguments},     {"workspace", call.options.workspace},
                      {"session", call.options.session}, {"json", call.options.json},
                      {"yes", call.options.yes},         {"cwd", call.caller.cwd.string()},
                      {"umask", call.caller.umask},      {"env", std::move(env)},
                      {"interactive", call.interactive}, {"direction", call.options.direction}};
}

Call call_from_json(const json::value& message) {
  Call call;
  call.operation = string_at(message, "operation");
  call.tool = bool_at(message, "tool");
  call.arguments = member(message, "arguments");
  call.options = {string_at(message, "workspace"), string_at(message, "session"), bool_at(message, "json"),
                  bool_at(message, "yes"), string_at(message, "direction")};
  call.caller.cwd = string_at(message, "cwd");
  call.caller.umask = static_cast<mode_t>(integer_at(message, "umask"));
  for (const auto& [name, value] : object_at(message, "env")) {
    if (value.is_string()) call.caller.env.emplace(name, value.get_string());
  }
  call.interactive = bool_at(message, "interactive");
  return call;
}

json::value to_json(Reply reply) {
  json::object result{{"text", reply.text}, {"exit_status", reply.exit_status}};
  result["data"] = std::move(reply.data);
  return result;
}

}  // namespace banyan
