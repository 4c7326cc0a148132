#pragma once

#include "base/json_of.h"
#include "os/process.h"

namespace banyan {

struct SentFile {
  int number = 0;
  std::string content;
};
BOOST_DESCRIBE_STRUCT(SentFile, (), (number, content));

/// A command for a client to start. Its extra descriptors, which must be files, travel as their content.
struct SentCommand : Command {
  std::vector<SentFile> files() const;
};
BOOST_DESCRIBE_STRUCT(SentCommand, (), (argv, cwd, env, umask, files, without_abstract_sockets));

Command command_from_json(const json::value& message);

}  // namespace banyan
