// Searching from the command line, where all results are printed.
#include <fmt/format.h>

#include "api/progress.h"
#include "api/tools/paging.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "index/text/scan.h"
#include "index/text/search.h"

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

struct GrepArguments {
  BANYAN_POSITIONAL(std::string, pattern, "In RE2's syntax");
  BANYAN_OPTIONAL_POSITIONAL(std::string, path, "Only beneath this, as in web:src; the default is all roots");
  BANYAN_OPTION(bool, ignore_case, "Ignore case", .letter = 'i');
  BANYAN_OPTION(bool, fixed, "The pattern is literal text", .letter = 'F');
  BANYAN_OPTION(std::string, glob, "Only these files; !GLOB excludes", .letter = 'g', .once = true);
  BANYAN_OPTION(bool, multiline, "A match may span lines", .letter = 'U');
  BANYAN_OPTION(bool, files_only, "Print only the files that match", .letter = 'l');
  BANYAN_OPTION(bool, count, "Print the number of matching lines in each", .letter = 'c');
};
BOOST_DESCRIBE_STRUCT(GrepArguments, (), (pattern, path, ignore_case, fixed, glob, multiline, files_only, count));

struct MatchingFiles {
  std::vector<MatchingFile> files;
  Strings skipped;
};
BOOST_DESCRIBE_STRUCT(MatchingFiles, (), (files, skipped));

void print_matching_files(Request& request, const FileSet& files, const TextPattern& pattern, bool with_counts,
                          Omissions& omissions) {
  MatchingFiles found;
  for (auto& group : matching_files(files, count_matches(files, pattern, omissions, request.stop()))) {
    std::ranges::move(group, std::back_inserter(found.files));
  }
  state_omissions(request, omissions);
  found.skipped = omissions.summary();
  if (request.options().json) return request.client().output(public_json(json_of(found)) + '\n');
  std::string text;
  for (const MatchingFile& file : found.files) text += file.line(with_counts);
  if (!text.empty()) request.client().output(text);
}

/// The matches may be too many to hold, so they are sent as they are found.
std::monostate print_matches(Request& request, const GrepArguments& given) {
  const TextPattern pattern = checked_pattern({given.pattern, given.ignore_case, given.fixed, given.multiline});
  const LineMatcher refuses_a_malformed_pattern(pattern);
  Omissions omissions;
  const FileSet files =
      search_files(request.services().tables, request.services().text_index, boundary_to_search(request),
                   requested_files(request, given.path, given.glob), pattern, omissions, request.stop());
  if (given.files_only || given.count) {
    print_matching_files(request, files, pattern, given.count, omissions);
    return {};
  }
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

struct GlobArguments {
  BANYAN_POSITIONAL(std::string, pattern, "As in src/**/*.{ts,tsx}");
  BANYAN_OPTIONAL_POSITIONAL(std::string, path, "Only beneath this, as in web:src; the default is all roots");
};
BOOST_DESCRIBE_STRUCT(GlobArguments, (), (pattern, path));

struct GlobbedFiles {
  Strings files;
  Strings skipped;
};
BOOST_DESCRIBE_STRUCT(GlobbedFiles, (), (files, skipped));

std::optional<GlobbedFiles> print_files(Request& request, const GlobArguments& given) {
  Omissions omissions;
  Strings labels;
  for (const FileGroup& group : globbed_files(request, given.path, given.pattern, omissions)) {
    for (std::size_t i = 0; i < group.files.size(); ++i) labels.push_back(group.label(i));
  }
  state_omissions(request, omissions);
  if (request.options().json) return GlobbedFiles{std::move(labels), omissions.summary()};
  if (!labels.empty()) request.client().output(join(labels, "\n") + '\n');
  return {};
}

struct IndexedRoot {
  std::string name;
  std::size_t files = 0;
  std::size_t not_indexed = 0;
  std::string blind_spot;
  bool watched() const { return blind_spot.empty(); }
};
BOOST_DESCRIBE_STRUCT(IndexedRoot, (), (name, files, not_indexed, watched));

struct IndexReport {
  std::vector<IndexedRoot> roots;
  std::size_t files_read = 0;
  std::size_t bytes = 0;
};
BOOST_DESCRIBE_STRUCT(IndexReport, (), (roots, files_read, bytes));

IndexReport update_index(Request& request) {
  TextIndex& index = request.services().text_index;
  Omissions omissions;
  const Boundary boundary = boundary_of(request);
  const auto trees = root_trees(request.services().tables, boundary, omissions);
  for (const auto& [root, tree] : trees) index.open(tree);

  show_progress(request, "indexing " + boundary.scope().names());
  IndexReport report{.files_read = index.update(request.stop())};
  for (const auto& [root, tree] : trees) {
    IndexedRoot indexed{.name = root->name, .blind_spot = tree.blind_spot};
    std::string start;
    for_each_entry(*tree.top, start, [&](const std::string&, const NodePtr& node) {
      if (!node->listing) ++indexed.files;
      if (node->is_file() && node->text_key != TextKey::no_text && !TextKey::in_shard(node->text_key))
        ++indexed.not_indexed;
      return true;
    });
    report.roots.push_back(std::move(indexed));
  }
  state_omissions(request, omissions);
  if (const auto failure = index.shards().failure(); !failure.empty())
    request.notice("The index is not kept on disk: " + failure + ".");
  report.bytes = index.shards().memory();
  return report;
}

std::string index_report_text(const IndexReport& report) {
  std::vector<Strings> rows;
  rows.reserve(report.roots.size());
  for (const auto& [name, files, not_indexed, blind_spot] : report.roots) {
    rows.push_back({name, counted(files, "file"), not_indexed > 0 ? fmt::format("{} not indexed", not_indexed) : "",
                    blind_spot.empty() ? "" : "read anew for each search, since " + blind_spot});
  }
  return fmt::format("{}Read {}. The text index takes {} for all roots in use.\n", table(rows),
                     counted(report.files_read, "file"), human_size(report.bytes));
}

}  // namespace

Operations search_operations() {
  return {
      {.name = "grep",
       .summary = "Print every matching line as root:path:line:text",
       .handler = handler_of<print_matches>},
      {.name = "glob", .summary = "Print every file that a glob matches", .handler = handler_of<print_files>},
      {.name = "index",
       .effect = Effect::records,
       .summary = "Build the text index now instead of in the background, and report on it",
       .handler = handler_of<update_index, index_report_text>},
  };
}

}  // namespace banyan
