#include "symbols/repo_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "symbols/ranking.h"
#include "symbols/source.h"

namespace banyan {
namespace {

constexpr std::size_t map_line_width = 140;
constexpr std::size_t shortest_map_line = 8;
constexpr std::size_t most_named_in_footer = 5;

using NumberedLines = std::map<std::uint32_t, std::string>;

/// A line of the map, in order of rank. One without text stands for its file alone.
struct MapEntry {
  std::string path;
  std::uint32_t line = 0;
  std::string text;
  std::size_t symbols = 0;  // how many it accounts for
};

std::string first_few(std::vector<std::string> items) { return join_some(std::move(items), most_named_in_footer); }

std::string top_folder_of(const std::string& path) { return path.substr(0, path.find('/') + 1); }

class MapWriter {
 public:
  MapWriter(RootSymbols& symbols, const MapRequest& request, RepoMap& map)
      : symbols_(symbols), label_(request.label), budget_(request.budget), map_(map) {}

  void add_symbols(const std::vector<const SourceEntry*>& files, const Ranking& ranking) {
    const Fd directory = open_canonical(symbols_.directory());
    std::map<std::size_t, std::map<NameKey, NumberedLines>> outlines;
    for (const RankedName& name : ranking.best) outlines[name.file][without_role(name.name)];
    std::set<std::size_t> read;
    std::set<std::pair<std::size_t, std::uint32_t>> taken;
    for (const RankedName& name : ranking.best) {
      if (size_ > budget_) return;
      const SourceEntry& file = *files[name.file];
      if (read.insert(name.file).second) read_outline(directory, file, outlines[name.file]);
      for (const auto& [line, text] : outlines[name.file][without_role(name.name)]) {
        if (taken.emplace(name.file, line).second) push({file.first, line, fmt::format("  {}: {}\n", line, text)});
      }
      // A field is there only by the focus, and is not in the total.
      if (entries_.empty() || role_in(name.name) == Role::detail) continue;
      ++entries_.back().symbols;
      ++map_.symbols_shown;
    }
  }

  /// Counts every file, and names as many as there is room for.
  void add_other_files(const std::vector<std::string>& excluded) {
    std::string prefix;
    for_each_entry(symbols_.top(), prefix, [&](const std::string& folder, const NodePtr& node) {
      if (node->is_directory())
        return !is_control_name(node->name) && !lies_beneath(folder + node->name + '/', excluded);
      if (!excluded.empty() && lies_beneath(folder + node->name, excluded)) return false;
      ++map_.files;
      ++left_out_[top_folder_of(folder)];
      if (size_ <= budget_ && !shown_.contains(folder + node->name)) push({folder + node->name});
      return false;
    });
  }

  void finish() {
    while (size_ > budget_) pop();
    while (!entries_.empty() && size_ + footer().size() > budget_) pop();
    std::vector<std::string> order;
    std::map<std::string, NumberedLines> lines;
    for (const MapEntry& entry : entries_) {
      if (!lines.contains(entry.path)) order.push_back(entry.path);
      lines[entry.path][entry.line] = entry.text;
    }
    for (const std::string& path : order) {
      map_.text += heading(path);
      for (const auto& [line, text] : lines[path]) map_.text += text;
    }
    map_.text += footer();
    map_.files_shown = shown_.size();
  }

 private:
  /// Fills in the lines of each name that `outline` holds.
  void read_outline(const Fd& directory, const SourceEntry& file, std::map<NameKey, NumberedLines>& outline) {
    std::vector<Symbol> wanted;
    NumberedLines lines;
    symbols_.record(file.second.key).for_each_symbol([&](const Symbol& symbol) {
      const NameKey name = key_of(symbol.name);
      // Only in the highest role that the name has here: not the prototype beside the function.
      if (!outline.contains(name) ||
          !std::ranges::binary_search(file.second.names, name | static_cast<NameKey>(symbol.role))) {
        return;
      }
      wanted.push_back(symbol);
      lines[symbol.line];
    });
    read_lines(directory, file.first, file.second.node->encoding_name(), lines, map_line_width);
    for (const Symbol& symbol : wanted) {
      std::string text = lines[symbol.line];
      const auto scope = name_parts(symbol.scope);
      if (symbol.in_type && !scope.empty() && text.find(scope.back()) == std::string::npos) {
        text += fmt::format(" [in {}]", valid_utf8(scope.back()));
      }
      outline[key_of(symbol.name)][symbol.line] = std::move(text);
    }
  }

  std::string heading(const std::string& path) const { return printable(label_ + path) + '\n'; }

  void push(MapEntry entry) {
    if (shown_[entry.path]++ == 0) {
      size_ += heading(entry.path).size();
      --left_out_[top_folder_of(entry.path)];
    }
    size_ += entry.text.size();
    entries_.push_back(std::move(entry));
  }

  void pop() {
    const MapEntry& entry = entries_.back();
    size_ -= entry.text.size();
    map_.symbols_shown -= entry.symbols;
    if (--shown_[entry.path] == 0) {
      shown_.erase(entry.path);
      size_ -= heading(entry.path).size();
      ++left_out_[top_folder_of(entry.path)];
    }
    entries_.pop_back();
  }

  std::string largest_folders_left_out() const {
    std::vector<std::pair<std::string, std::int64_t>> folders(left_out_.begin(), left_out_.end());
    std::ranges::stable_sort(folders, std::greater(), [](const auto& folder) { return folder.second; });
    std::vector<std::string> named;
    for (const auto& [folder, count] : folders) {
      if (count > 0) named.push_back(fmt::format("{} {}", folder.empty() ? "./" : folder, count));
    }
    return first_few(named);
  }

  /// With names where they take under half of the budget, else with counts alone.
  std::string footer() const {
    std::string full;
    std::string brief;
    const auto add = [&](const std::string& counts, const std::string& details) {
      brief += (brief.empty() ? "" : "; ") + counts;
      full += printable(fmt::format("[{}{}.]\n", counts, details));
    };
    if (shown_.size() < map_.files || map_.symbols_shown < map_.symbols) {
      const std::string folders = largest_folders_left_out();
      add(fmt::format("Showing {} of {} symbols, {} of {} files", map_.symbols_shown, map_.symbols, shown_.size(),
                      map_.files),
          (folders.empty() ? "" : ". Files left out: " + folders) + ". Raise the budget or give a focus");
    }
    if (map_.files == 0) add("No files", "");
    if (map_.unparsed > 0) add(counted(map_.unparsed, "file") + " not parsed yet", ". Parsing goes on; ask again");
    const auto add_list = [&](const std::vector<std::string>& items, std::string_view what, const char* advice = "") {
      if (!items.empty()) add(fmt::format("{} {}", items.size(), what), ": " + first_few(items) + advice);
    };
    add_list(map_.nested, "nested, not mapped", ". Give one as the root");
    add_list(map_.skipped, "skipped");
    add_list(map_.unmatched_focus, "in the focus not found");
    return full.size() <= budget_ / 2 ? full : '[' + brief + ".]\n";
  }

  RootSymbols& symbols_;
  const std::string label_;
  const std::size_t budget_;
  RepoMap& map_;
  std::vector<MapEntry> entries_;
  std::map<std::string, std::size_t> shown_;      // the number of entries, by path
  std::map<std::string, std::int64_t> left_out_;  // the number of files, by top folder
  std::size_t size_ = 0;
};

}  // namespace

RepoMap map_root(SymbolIndex& index, const SymbolContext& context, const Root& root, const MapRequest& request) {
  RepoMap map;
  index.with_root(context, root, [&](RootSymbols& symbols) {
    map = {};
    std::vector<std::string> excluded = symbols.nested_repositories();
    for (std::string& inner : inner_root_prefixes(context.boundary.scope(), root)) {
      if (!lies_beneath(inner, excluded)) excluded.push_back(std::move(inner));
    }
    for (const std::string& prefix : excluded) map.nested.push_back(request.label + prefix);
    if (context.boundary.hidden())
      std::ranges::move(excluded_paths(context.boundary, root), std::back_inserter(excluded));
    map.unparsed = symbols.parse(context.ctags, excluded, {.deadline = context.deadline, .stop = context.stop});
    for (const auto& [path, cause] : symbols.problems()) {
      if (!lies_beneath(path, excluded)) map.skipped.push_back(fmt::format("{}{} ({})", request.label, path, cause));
    }

    std::vector<const SourceEntry*> files;
    for (const SourceEntry& entry : symbols.files()) {
      if (!lies_beneath(entry.first, excluded)) files.push_back(&entry);
    }
    const Ranking ranking = rank_names(symbols, files, symbols.reference_counts(excluded), request.focus,
                                       request.budget / shortest_map_line);
    map.symbols = ranking.total;
    map.unmatched_focus = ranking.unmatched_focus;

    MapWriter writer(symbols, request, map);
    writer.add_symbols(files, ranking);
    writer.add_other_files(excluded);
    writer.finish();
  });
  return map;
}

}  // namespace banyan
