#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scope/location.h"

namespace banyan {

class FileTables;

/// Lines of a project's file, as they were when an entry of knowledge was recorded.
struct Evidence {
  std::string project_id;
  std::string path;  // relative to the project
  std::int64_t first_line = 1;
  std::string content;  // each line with an LF
  // Where the file held the same lines several times, the marks of their neighbours tell which were meant.
  std::int64_t copies = 1;
  std::uint32_t above = 0;
  std::uint32_t below = 0;
  std::uint64_t file_size = 0;  // to find the file under another name

  std::int64_t line_count() const;
  /// `ROOT:path:3-5`.
  std::string label(std::string_view root) const;
  bool operator==(const Evidence&) const = default;
};

/// `path`, `path:3` or `path:3-5`, taken apart. Without lines, both are 0.
struct LineReference {
  std::string path;
  std::int64_t first = 0;
  std::int64_t last = 0;
};

LineReference parse_line_reference(std::string_view text);

enum class EvidenceState { holds, changed, gone, out_of_scope };

std::string_view name_of(EvidenceState state);

struct EvidenceStanding {
  EvidenceState state = EvidenceState::out_of_scope;
  std::string root;  // empty if it is out of scope
  Evidence present;  // at its present place if it holds, else as recorded; empty if it is out of scope

  bool is_suspect() const { return state == EvidenceState::changed || state == EvidenceState::gone; }
};

/// Records and checks evidence against the files of one scope, reading each file once. So a direction has its own
/// answer, and nothing is stored that could go stale. It follows the roots, never a widened boundary.
class EvidenceReader {
 public:
  static constexpr std::size_t content_limit = 16'000;

  EvidenceReader(const Scope& scope, const Directories& directories, const Caller& caller, FileTables& tables,
                 std::shared_ptr<const HiddenFiles> hidden = {});

  const Scope& scope() const { return boundary_.scope(); }
  const Root* root_of(const std::string& project_id) const;

  /// Takes `root:path:3-5`. Without lines it is the whole file.
  Evidence record(std::string_view reference);
  EvidenceStanding check(const Evidence& evidence);
  /// What now stands in its place. Throws if that cannot be told. What is out of scope stays as it is.
  Evidence renew(const Evidence& evidence);

  /// What has taken the place of changed lines, if only one stretch of the file can be that.
  std::optional<Evidence> successor(const Evidence& evidence);

 private:
  struct File {
    std::vector<std::string> lines;
    std::uint64_t size = 0;
  };

  static File load(const Location& location);
  static Evidence excerpt(const Root& root, const std::string& path, const File& file, std::size_t start,
                          std::size_t count);
  /// Null if it cannot be read as text.
  const File* file_at(const Root& root, const std::string& path);
  std::optional<Evidence> find_in(const Root& root, const std::string& path, const Evidence& evidence);
  std::optional<Evidence> find_renamed(const Root& root, const Evidence& evidence);

  Boundary boundary_;
  FileTables& tables_;
  std::map<std::string, std::optional<File>> files_;
};

}  // namespace banyan
