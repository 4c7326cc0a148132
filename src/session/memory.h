#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "scope/scope.h"

namespace banyan {

class Database;

/// Something that a session wanted later sessions to know about a project.
struct Memory {
  std::string id;
  std::string project_id;
  std::string text;
  std::string session_id;  // of the session that wrote it, which may be gone
  Timestamp created_at = 0;
};

/// Keyed by the project's id, so a memory follows its project through renaming and relocation, into any workspace.
class Memories {
 public:
  static constexpr std::size_t size_limit = 4000;
  static constexpr std::size_t count_limit = 500;  // in one project

  explicit Memories(Database& database) : database_(database) {}

  /// Text that the project already has is not stored twice. Past a limit it throws: nothing is evicted.
  Memory remember(const Root& root, std::string_view text, const std::string& session_id);
  void forget(const std::string& id);

  /// The newest first.
  std::vector<Memory> of(const Root& root) const;
  std::vector<Memory> all() const;
  std::optional<Memory> with_id(const std::string& id) const;

  /// Where a project was last seen; empty if that is not known.
  std::string place_of(const std::string& project_id) const;

 private:
  Database& database_;
};

/// Whether the text holds every word of the query, in any case.
bool memory_matches(const Memory& memory, std::string_view query);

/// What a session is told as it starts: the first words of each root's newest memories, in a bounded size. Empty if
/// there are none.
std::string memory_index(Database& database, const Scope& scope);

}  // namespace banyan
