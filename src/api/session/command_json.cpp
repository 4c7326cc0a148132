#include "api/session/command_json.h"

#include "os/memory_file.h"

namespace banyan {

json::value command_to_json(const Command& command) {
  json::object env;
  for (const auto& [name, value] : command.env) env[name] = value;
  json::array files;
  for (const auto& [number, file] : command.extra_fds) {
    files.push_back(json::object{{"number", number}, {"content", read_all(file->get())}});
  }
  return json::object{{"argv", to_array(command.argv)}, {"cwd", command.cwd.native()},
                      {"env", std::move(env)},          {"umask", static_cast<std::int64_t>(command.umask)},
                      {"files", std::move(files)},      {"without_abstract_sockets", command.without_abstract_sockets}};
}

Command command_from_json(const json::value& message) {
  Command command{strings_at(message, "argv"), string_at(message, "cwd")};
  for (const auto& entry : object_at(message, "env")) command.env.emplace(entry.key(), entry.value().as_string());
  command.umask = static_cast<mode_t>(integer_at(message, "umask"));
  command.without_abstract_sockets = bool_at(message, "without_abstract_sockets");
  for (const auto& file : array_at(message, "files")) {
    command.extra_fds[static_cast<int>(integer_at(file, "number"))] =
        std::make_shared<const Fd>(memory_file(string_at(file, "content")));
  }
  return command;
}

}  // namespace banyan
