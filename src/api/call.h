#pragma once

#include <string>

#include "base/json.h"
#include "os/caller.h"

namespace banyan {

/// The global options of the command line.
struct GlobalOptions {
  std::string workspace;
  std::string session;
  bool json = false;
  bool yes = false;
  std::string direction;
};

/// One call of an operation, as a client sends it.
struct Call {
  std::string operation;
  bool tool = false;
  json::value arguments = json::object();
  GlobalOptions options;
  Caller caller;
  bool interactive = false;  // a person is there to answer questions
};

json::value to_json(const Call& call);
Call call_from_json(const json::value& message);

struct Reply;
json::value to_json(Reply reply);

}  // namespace banyan
