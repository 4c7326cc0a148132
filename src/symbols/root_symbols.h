#pragma once

#include <bitset>
#include <set>
#include <thread>

#include "index/file_table.h"
#include "symbols/parsing.h"
#include "symbols/reference_counts.h"

namespace banyan {

/// What memory holds of a source file. The rest is in its record.
struct SourceFile {
  NodePtr node;
  std::uint64_t since = 0;  // the update that brought this node
  bool parsed = false;
  bool counted = false;  // its references are in the root's counts
  ContentKey key = 0;
  std::bitset<256> filter;  // spares most files the search of `names`
  std::vector<NameKey> names;

  bool defines(NameKey name) const { return filter[name >> 56] && holds_name(names, name); }
};

using SourceFiles = std::map<std::string, SourceFile>;  // by path
using SourceEntry = SourceFiles::value_type;

/// Thrown when a record that was read before no longer can be. The root has then forgotten all, so ask again.
class RecordLost : public Error {
 public:
  RecordLost() : Error(ErrorKind::failed, "the symbol cache is damaged", "Try again; it is rebuilt.") {}
};

/// Whether it is the folder of a version control system other than git.
bool is_control_name(std::string_view name);

/// The symbols of one root. Files are parsed when a question needs them. Hold `lock` from `update` to the answer.
class RootSymbols {
 public:
  /// Narrows a root's files down to those that may hold a word.
  using Sieve = std::function<std::vector<std::string>()>;

  RootSymbols(fs::path directory, SymbolStore& store) : directory_(std::move(directory)), store_(store) {}

  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  /// Forgets what it knew of the files that have changed.
  void update(const FileTree& tree, const Ctags& ctags);

  /// Parses the files that need it and are not beneath `excluded`. Returns how many the deadline left; those are
  /// then parsed in the background.
  std::size_t parse(const Ctags& ctags, const std::vector<std::string>& excluded, const ParseOptions& options,
                    const Sieve& sieve = {});

  const fs::path& directory() const { return directory_; }
  const SourceFiles& files() const { return files_; }
  const Node& top() const { return *tree_.top; }
  /// Why files could not be parsed, by path.
  const std::map<std::string, std::string>& problems() const { return problems_; }
  /// The prefixes of the folders that have version control of their own.
  std::vector<std::string> nested_repositories() const;

  SymbolRecord record(ContentKey key);
  /// Over the files that are not beneath `excluded`.
  const ReferenceCounts& reference_counts(const std::vector<std::string>& excluded);

 private:
  void apply_change(const std::string& path, const NodePtr& node, const Ctags& ctags);
  void adopt(std::vector<ParseJob>& jobs);
  void parse_in_background(const std::stop_token& stop, const Ctags& ctags, std::vector<ParseJob> jobs);

  const fs::path directory_;
  SymbolStore& store_;
  std::mutex mutex_;
  FileTree tree_;
  std::uint64_t updates_ = 0;
  SourceFiles files_;
  std::size_t unparsed_ = 0;
  std::map<std::string, std::string> problems_;
  std::set<std::string> control_entries_;            // the paths of `.hg`, `.svn` and `.jj`
  std::map<std::string, std::uint64_t> words_done_;  // the update as of which all files that hold the word are parsed
  ReferenceCounts counts_;
  std::vector<ContentKey> to_uncount_;
  std::atomic<bool> in_background_ = false;
  std::jthread background_;
};

}  // namespace banyan
