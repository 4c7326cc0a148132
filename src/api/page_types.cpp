#include "api/page_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cctype>

#include "api/client_commands.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

std::string page_name_of(std::type_index source) {
  std::string name = boost::core::demangle(source.name());
  for (const std::string_view prefix : {"banyan::", "(anonymous namespace)::"}) {
    for (auto at = name.find(prefix); at != std::string::npos; at = name.find(prefix)) name.erase(at, prefix.size());
  }
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return name;
}

std::string page_arguments_of(const Operation& operation) {
  constexpr std::array types{"string", "number", "boolean", "readonly string[]"};
  std::vector<std::string> members;
  for (const Param& param : operation.params()) {
    const std::string type =
        param.choices.empty() ? types.at(static_cast<std::size_t>(param.type)) : PageTypes::one_of(param.choices);
    members.push_back(fmt::format("{}{}: {}", param.name, param.required ? "" : "?", type));
  }
  return members.empty() ? "Record<string, never>" : "{ " + join(members, "; ") + " }";
}

/// Sorted, so that changes to different operations merge.
std::string page_operations_of(PageTypes& types, bool tools) {
  std::vector<std::string> entries;
  for (const Operation& operation : all_operations()) {
    if ((operation.door == Door::tool) != tools) continue;
    entries.push_back(fmt::format("  \"{}\": {{\n    arguments: {};\n    reply: {};\n  }};\n", operation.name,
                                  page_arguments_of(operation), operation.handler.reply_type(types)));
  }
  std::ranges::sort(entries);
  return join(entries, "");
}

std::string page_client_commands() {
  std::string entries;
  for (const Operation& command : client_commands()) {
    if (command.door == Door::command)
      entries += fmt::format("  \"{}\": {{\n    arguments: {};\n  }};\n", command.name, page_arguments_of(command));
  }
  return entries;
}

}  // namespace

std::string PageTypes::one_of(const std::vector<std::string_view>& words) {
  return fmt::format("\"{}\"", fmt::join(words, "\" | \""));
}

std::string PageTypes::list_of(const std::string& item) {
  return item.find('|') == std::string::npos ? item + "[]" : "(" + item + ")[]";
}

void PageTypes::Members::add(std::string_view name, bool omittable, const std::string& type) {
  own.push_back(fmt::format("{}{}: {}", public_name(name), omittable ? "?" : "", type));
}

std::string PageTypes::Members::type() const {
  const std::string line = join(own, "; ");
  return (line.size() < 80 ? "{ " + line + " }" : "{\n  " + join(own, ";\n  ") + ";\n}") + spread;
}

std::string PageTypes::declare(std::type_index source, std::string (*define)(PageTypes&)) {
  // Entered before it is defined, since a type may hold itself.
  const auto [entry, is_new] = declared_.emplace(page_name_of(source), Declaration{source});
  if (entry->second.source != source) throw Error(ErrorKind::failed, "two reply types are named " + entry->first);
  if (is_new) entry->second.type = define(*this);
  return entry->first;
}

std::string PageTypes::declarations() const {
  std::string text;
  for (const auto& [name, declared] : declared_) text += fmt::format("export type {} = {};\n\n", name, declared.type);
  return text;
}

std::string page_types() {
  PageTypes types;
  const std::string operations = page_operations_of(types, false);
  const std::string tools = page_operations_of(types, true);
  std::string text = "// Generated from the operations' structs. To renew it: banyan --page-types > THIS_FILE\n\n";
  text += types.declarations();
  text += fmt::format("export interface Operations {{\n{}}}\n\nexport interface Tools {{\n{}}}\n", operations, tools);
  return text + fmt::format("\nexport interface ClientCommands {{\n{}}}\n", page_client_commands());
}

}  // namespace banyan
