#include "api/session/command_json.h"

#include "os/memory_file.h"

namespace banyan {

std::vector<SentFile> SentCommand::files() const {
  std::vector<SentFile> sent;
  sent.reserve(extra_fds.size());
  for (const auto& [number, file] : extra_fds) sent.push_back({number, read_all(file->get())});
  return sent;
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
