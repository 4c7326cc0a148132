#include "prompt/agent_settings.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "files/read.h"
#include "index/walk.h"

namespace banyan {
namespace {

constexpr std::size_t largest_agent_settings = 1'000'000;

json::value parse_agent_settings(std::string_view text) {
  json::parse_options options;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  json::error_code the_agent_reports_it;
  return json::parse(std::string(without_bom(text)) + '\n', the_agent_reports_it, {}, options);
}

json::value agent_settings_in(const PromptSources& sources, const Root& root, const std::string& relative) try {
  const Location file = sources.locate(root, relative);
  const auto status = status_if_present(file);
  return status && status->size <= largest_agent_settings ? parse_agent_settings(read_text(file)) : nullptr;
} catch (const Error&) {
  return nullptr;
}

std::vector<std::string> file_names_in(const json::value& settings) {
  const json::value& context = member(settings, "context");
  if (member(context, "fileName").is_string()) return {string_at(context, "fileName")};
  return strings_at(context, "fileName");
}

void add_instruction_matches(const PromptSources& sources, const Root& root, const std::string& pattern,
                             std::vector<std::string>& files) try {
  const std::string folder = pattern.substr(0, pattern.rfind('/', pattern.find_first_of("*?[{")) + 1);
  const FileQuery query{sources.locate(root, folder), Glob('/' + pattern.substr(folder.size()))};
  Omissions unreadable;
  const FileSet found = walk_files(sources.boundary, query, unreadable, sources.stop);
  for (const ListedFile& file : found.front().files) files.push_back(folder + file.path);
} catch (const Error& error) {
  if (error.kind() == ErrorKind::cancelled) throw;
}

}  // namespace

std::vector<std::string> context_file_names(const PromptSources& sources, const Root& root, std::string_view agent) {
  return file_names_in(agent_settings_in(sources, root, fmt::format(".{}/settings.json", agent)));
}

std::vector<std::string> users_context_file_names(const Caller& caller, std::string_view agent) try {
  const fs::path file = caller.home() / fmt::format(".{}/settings.json", agent);
  return file_names_in(parse_agent_settings(read_file(file, largest_agent_settings).value_or("")));
} catch (const Error&) {
  return {};
}

std::vector<std::string> opencode_instructions(const PromptSources& sources, const Root& root) {
  std::vector<std::string> files;
  for (const char* name : {"opencode.json", "opencode.jsonc"}) {
    for (const std::string& entry : strings_at(agent_settings_in(sources, root, name), "instructions")) {
      if (entry.find("://") != std::string::npos || entry.find_first_of("~/") == 0) continue;
      const std::string pattern = fs::path(entry).lexically_normal();
      if (pattern.find_first_of("*?[{") == std::string::npos) {
        files.push_back(pattern);
      } else {
        add_instruction_matches(sources, root, pattern, files);
      }
    }
  }
  return files;
}

}  // namespace banyan
