// Searching from the command line, where all results are printed.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/tools/file_query.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"
#include "index/scan.h"
#include "index/search.h"

namespace banyan {
namespace {

void match_as_line(std::string& output, std::string_view label, std::size_t line, std::string_view text) {
  const fmt::format_int number(line);
  output.append(label).append(1, ':').append(number.data(), number.size()).append(1, ':').append(text) += '\n';
}

void match_as_json(std::string& output, std::string_view label, std::size_t line, std::string_view text) {
  output.append(",\n") += public_json(json::object{{"path", label}, {"line", line}, {"text", text}});
}

void state_omissions(Request& request, const Omissions& omissions) {
  for (const auto& line : omissions.summary()) request.notice(line);
}

Reply print_matches(Request& request) {
  const TextPattern pattern = requested_pattern(request);
  const LineMatcher refuses_a_malformed_pattern(pattern);
  Omissions omissions;
  const FileSet files = search_files(request.services().tables, request.services().text_index, boundary_of(request),
                                     requested_files(request, "glob"), pattern, omissions, request.stop());
  Client& client = request.client();
  const bool as_json = request.options().json;
  if (as_json) client.output(R"({"matches":[)");
  std::size_t comma_to_drop = as_json ? 1 : 0;
  const std::size_t total = stream_matches(
      files, pattern, as_json ? match_as_json : match_as_line,
      [&](std::string_view piece) { client.output(piece.substr(std::exchange(comma_to_drop, 0))); }, omissions,
      request.stop());
  if (as_json)
    client.output(
        fmt::format("\n],\"total\":{},\"skipped\":{}}}\n", total, public_json(to_array(omissions.summary()))));
  state_omissions(request, omissions);
  return {};
}

Reply print_files(Request& request) {
  if (request.text("pattern").empty()) throw Error(ErrorKind::usage, "pattern is empty", "Use ** for all files.");
  Omissions omissions;
  std::vector<std::string> labels;
  for (const FileGroup& group : list_files(request.services().tables, boundary_of(request),
                                           requested_files(request, "pattern"), omissions, request.stop())) {
    for (std::size_t i = 0; i < group.files.size(); ++i) labels.push_back(group.label(i));
  }
  state_omissions(request, omissions);
  if (request.options().json)
    return {"", json::object{{"files", to_array(labels)}, {"skipped", to_array(omissions.summary())}}};
  if (!labels.empty()) request.client().output(join(labels, "\n") + '\n');
  return {};
}

Reply update_index(Request& request) {
  TextIndex& index = request.services().text_index;
  Omissions omissions;
  const Boundary boundary = boundary_of(request);
  const auto trees = root_trees(request.services().tables, boundary, omissions);
  for (const auto& [root, tree] : trees) index.open(tree);
  const std::size_t read = index.update(request.stop());

  std::vector<std::vector<std::string>> rows;
  json::array roots;
  for (const auto& [root, tree] : trees) {
    std::size_t files = 0;
    std::size_t scanned = 0;
    std::string start;
    for_each_entry(*tree.top, start, [&](const std::string&, const NodePtr& node) {
      if (!node->listing) ++files;
      if (node->is_file() && node->text_key != TextKey::no_text && !TextKey::in_shard(node->text_key)) ++scanned;
      return true;
    });
    rows.push_back({root->name, counted(files, "file"), scanned > 0 ? fmt::format("{} not indexed", scanned) : "",
                    tree.blind_spot.empty() ? "" : "read anew for each search, since " + tree.blind_spot});
    roots.push_back(json::object{
        {"name", root->name}, {"files", files}, {"not_indexed", scanned}, {"watched", tree.blind_spot.empty()}});
  }
  state_omissions(request, omissions);
  if (const auto failure = index.shards().failure(); !failure.empty())
    request.notice("The index is not kept on disk: " + failure + ".");
  const std::size_t memory = index.shards().memory();
  return {fmt::format("{}Read {}. The text index takes {} for all roots in use.\n", table(rows), counted(read, "file"),
                      human_size(memory)),
          json::object{{"roots", std::move(roots)}, {"files_read", read}, {"bytes", memory}}};
}

}  // namespace

Operations search_operations() {
  const Param path = optional_positional("path", "Only beneath this, as in web:src; the default is all roots");
  return {
      {.name = "grep",
       .summary = "Print every matching line as root:path:line:text",
       .params = {positional("pattern", "In RE2's syntax"),
                  path,
                  {.name = "ignore_case", .help = "Ignore case", .type = ParamType::flag, .letter = 'i'},
                  {.name = "fixed", .help = "The pattern is literal text", .type = ParamType::flag, .letter = 'F'},
                  {.name = "glob", .help = "Only these files; !GLOB excludes", .letter = 'g'}},
       .handler = print_matches},
      {.name = "glob",
       .summary = "Print every file that a glob matches",
       .params = {positional("pattern", "As in src/**/*.{ts,tsx}"), path},
       .handler = print_files},
      {.name = "index",
       .effect = Effect::records,
       .summary = "Build the text index now instead of in the background, and report on it",
       .handler = update_index},
  };
}

}  // namespace banyan
