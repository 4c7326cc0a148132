#pragma once

#include "api/call.h"
#include "base/json_of.h"

// A hint is written once, for a terminal, with its commands in backticks. They are read here by the command line's own
// parser, so that each door can offer them in its own way.
namespace banyan {

struct Services;

/// A command that a hint names, or an option that it offers for the call that failed.
struct HintAction {
  std::string text;  // as the hint has it
  std::string operation;
  json::value arguments;  // without those for which the hint has a placeholder, such as NAME
  bool is_option = false;
  // Where it is meant, as far as that is known.
  std::string workspace;
  std::string direction;
  std::string session;
};
BOOST_DESCRIBE_STRUCT(HintAction, (), (text, operation, arguments, is_option, workspace, direction, session));

/// `cause` is the call that the text came from. The text may quote an agent, so an action is only ever an offer.
std::vector<HintAction> actions_in_hints(std::string_view text, const Call& cause, const Services& services);

/// Adds the `-w` and `-d` that the user gave to each command that needs them, so that it works from where the user
/// stands.
std::string with_options_in_hints(std::string_view text, const GlobalOptions& options);

}  // namespace banyan
