#pragma once

#include <string>
#include <vector>

#include "api/call.h"
#include "api/operation.h"

namespace banyan {

/// The options that every command takes.
const std::vector<Param>& global_params();

/// `--add-dir` for `add_dir`, without the dashes.
std::string option_name(const Param& param);

/// The position of the first argument, from `start`, that is neither a global option nor its value.
std::size_t skip_global_options(const std::vector<std::string>& arguments, std::size_t start);

struct ParsedArguments {
  GlobalOptions options;
  bool help = false;
  json::object values;  // by the names of the command's params
};

/// Parses what is left of a command line without the command's own words.
ParsedArguments parse_arguments(const Operation& command, std::vector<std::string> arguments);
/// The same without `checked_arguments`, so some may be missing or stand for a value.
ParsedArguments parse_partial_arguments(const Operation& command, std::vector<std::string> arguments);

}  // namespace banyan
