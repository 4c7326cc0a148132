#include "api/command_words.h"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <mutex>

#include "base/error.h"
#include "base/mapped.h"
#include "base/spelling.h"

namespace banyan {
namespace {

void store_value(const Param& param, const char* text, json::object& values) {
  json::value& slot = values[param.name];
  if (param.type == ParamType::flag) {
    slot = true;
  } else if (param.type == ParamType::list) {
    (slot.is_array() ? slot.get_array() : slot.emplace_array()).emplace_back(text);
  } else {
    if (param.once && slot.is_string() && slot != text)
      throw Error(ErrorKind::usage, fmt::format("--{} takes one value, and was given two", option_name(param)));
    slot = text;
    const std::string_view digits = text;
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (param.type == ParamType::number && error == std::errc() && end == digits.end()) slot = number;
  }
}

/// A command's options in the form that getopt_long takes.
class OptionTable {
 public:
  static constexpr int first_code = 256;

  void add(const Param& param, json::object& values) {
    const int argument = param.type == ParamType::flag ? no_argument : required_argument;
    const int code = param.letter != 0 ? param.letter : first_code + static_cast<int>(long_options_.size());
    long_options_.insert(long_options_.end() - 1,
                         {names_.emplace_back(option_name(param)).c_str(), argument, nullptr, code});
    if (param.letter != 0) letters_ += std::string(1, param.letter) + (argument == no_argument ? "" : ":");
    targets_[code] = {&param, &values};
  }

  /// Stores the options' values and returns the other arguments.
  std::vector<std::string> parse(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "banyan");
    std::vector<char*> argv;
    argv.reserve(arguments.size());
    for (auto& argument : arguments) argv.push_back(argument.data());
    const int argc = static_cast<int>(argv.size());
    std::vector<std::string> others;
    static std::mutex getopt_state;
    const std::lock_guard lock(getopt_state);
    optind = 0;
    for (int code = 0;
         (code = getopt_long(argc, argv.data(), letters_.c_str(), long_options_.data(), nullptr)) != -1;) {
      const std::string last = argv[optind - 1];
      if (code == ':') throw Error(ErrorKind::usage, last + " needs a value");
      if (code == '?') {
        const bool letter = optopt != 0 && !targets_.contains(optopt);
        throw Error(ErrorKind::usage, "unknown option " + (letter ? std::string{'-', static_cast<char>(optopt)} : last),
                    letter ? ""
                           : did_you_mean(last.substr(0, last.find('=')),
                                          mapped(names_, [](const std::string& name) { return "--" + name; })));
      }
      if (code == 1) {
        others.emplace_back(optarg);
      } else {
        store_value(*targets_.at(code).first, optarg, *targets_.at(code).second);
      }
    }
    others.insert(others.end(), argv.begin() + optind, argv.end());
    return others;
  }

 private:
  std::string letters_ = "-:";  // other arguments come back in order, and errors are ours to report
  std::deque<std::string> names_;
  std::vector<option> long_options_{option{}};
  std::map<int, std::pair<const Param*, json::object*>> targets_;
};

}  // namespace

const std::vector<Param>& global_params() {
  static const std::vector<Param> params{
      {.name = "workspace", .help = "A saved workspace, a .code-workspace file or a directory", .letter = 'w'},
      {.name = "direction", .help = "A direction of the workspace, or mainline", .letter = 'd'},
      {.name = "session", .help = "An existing session, with its frozen scope", .letter = 's'},
      {.name = "json", .help = "Print the result as JSON", .type = ParamType::flag},
      {.name = "yes", .help = "Go ahead without asking", .type = ParamType::flag, .letter = 'y'},
      {.name = "help", .help = "Show help", .type = ParamType::flag, .letter = 'h'},
  };
  return params;
}

std::string option_name(const Param& param) {
  std::string name(param.name);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::size_t skip_global_options(const std::vector<std::string>& arguments, std::size_t start) {
  while (start < arguments.size()) {
    const std::string& argument = arguments[start];
    std::size_t length = 0;
    for (const Param& param : global_params()) {
      const std::string word = "--" + option_name(param);
      const std::string letter = param.letter != 0 ? std::string{'-', param.letter} : word + "=";
      const bool takes_value = param.type != ParamType::flag;
      if (argument == word || argument == letter) {
        length = takes_value ? 2 : 1;
      } else if (takes_value && (argument.starts_with(word + "=") || argument.starts_with(letter))) {
        length = 1;
      }
    }
    if (length == 0) break;
    start += length;
  }
  return std::min(start, arguments.size());
}

ParsedArguments parse_partial_arguments(const Operation& command, std::vector<std::string> arguments) {
  ParsedArguments parsed;
  json::value globals = json::object();
  const std::vector<Param> params = command.params();
  OptionTable options;
  for (const Param& param : global_params()) options.add(param, globals.get_object());
  for (const Param& param : params) {
    if (!param.positional) options.add(param, parsed.values);
  }
  const auto others = options.parse(std::move(arguments));

  auto next = others.begin();
  for (const Param& param : params) {
    while (param.positional && next != others.end() &&
           (param.type == ParamType::list || !parsed.values.contains(param.name))) {
      store_value(param, (next++)->c_str(), parsed.values);
    }
  }
  parsed.help = bool_at(globals, "help");
  if (parsed.help) return parsed;
  if (next != others.end()) throw Error(ErrorKind::usage, "unexpected argument " + *next);
  for (const char* name : {"workspace", "direction", "session"}) {
    // As from an unset shell variable. Read as absent, it would silently select another scope.
    if (member(globals, name) == "") throw Error(ErrorKind::usage, fmt::format("--{} is empty", name));
  }
  parsed.options = {string_at(globals, "workspace"), string_at(globals, "session"), bool_at(globals, "json"),
                    bool_at(globals, "yes"), string_at(globals, "direction")};
  return parsed;
}

ParsedArguments parse_arguments(const Operation& command, std::vector<std::string> arguments) {
  ParsedArguments parsed = parse_partial_arguments(command, std::move(arguments));
  if (!parsed.help) parsed.values = checked_arguments(command, parsed.values);
  return parsed;
}

}  // namespace banyan
