#pragma once

#include "api/arguments.h"
#include "os/memory_file.h"
#include "os/process.h"

// The replies that `banyan run` and its agent's hooks read.
namespace banyan {

struct SentFile {
  int number = 0;
  std::string content;
};
BOOST_DESCRIBE_STRUCT(SentFile, (), (number, content));

/// A command for a client to start. Its extra descriptors, which must be files, travel as their content.
struct SentCommand : Command {
  std::vector<SentFile> files;

  static SentCommand of(const Command& command) {
    SentCommand sent{command};
    for (const auto& [number, file] : command.extra_fds) sent.files.push_back({number, read_all(file->get())});
    return sent;
  }

  Command received() const {
    Command command = *this;
    for (const auto& [number, content] : files)
      command.extra_fds[number] = std::make_shared<const Fd>(memory_file(content));
    return command;
  }
};
BOOST_DESCRIBE_STRUCT(SentCommand, (), (argv, cwd, env, umask, files, without_abstract_sockets));

struct BegunRun {
  std::string session;
  std::int64_t turn = 0;
  bool sandboxed = true;
  SentCommand command;
};
BOOST_DESCRIBE_STRUCT(BegunRun, (), (session, turn, sandboxed, command));

/// About a host.
struct RunQuestion {
  std::string id;
  std::string title;
  bool has_workspace = false;
};
BOOST_DESCRIBE_STRUCT(RunQuestion, (), (id, title, has_workspace));

struct HookAnswer {
  Omittable<Strings> notes;
  Omittable<std::int64_t> opened;
  Omittable<Strings> notices;
};
BOOST_DESCRIBE_STRUCT(HookAnswer, (), (notes, opened, notices));

}  // namespace banyan
