#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "governance/evidence.h"

namespace banyan {

class Database;
struct SqlValue;

/// Something that later sessions should know. It belongs to a workspace or, as a memory, to a project, which it then
/// follows through renaming and relocation into any workspace.
struct KnowledgeEntry {
  std::string id;
  std::string workspace_id;  // empty for a memory
  std::string project_id;    // only of a memory
  std::string text;
  std::string session_id;  // of the session that wrote it, which may be gone
  Timestamp created_at = 0;
  std::vector<Evidence> evidence;

  bool operator==(const KnowledgeEntry&) const = default;
};

/// Whose entries are wanted.
struct KnowledgeOwners {
  std::string workspace_id;  // may be empty
  std::vector<std::string> project_ids;

  bool own(const KnowledgeEntry& entry) const;
};

/// All that is open to a session: its workspace's entries and the memories of its roots.
KnowledgeOwners owners_in(const std::string& workspace_id, const Scope& scope);

class Knowledge {
 public:
  static constexpr std::size_t size_limit = 4000;
  static constexpr std::size_t evidence_limit = 10;
  static constexpr std::int64_t project_limit = 500;
  static constexpr std::int64_t workspace_limit = 5000;

  explicit Knowledge(Database& database) : database_(database) {}

  /// Text that its owner already has is not stored twice: that entry takes the evidence, if there is any. A given id
  /// is kept if it is free. Past a limit it throws: nothing is evicted.
  KnowledgeEntry add(KnowledgeEntry entry);
  /// Replaces the text and the evidence of a stored entry.
  KnowledgeEntry revise(KnowledgeEntry entry);
  void forget(const std::string& id);

  /// The newest first; with a query, those that hold each of its words in any case, the best match first.
  std::vector<KnowledgeEntry> of(const KnowledgeOwners& owners, std::string_view query = {}) const;
  std::vector<KnowledgeEntry> all_memories() const;
  std::optional<KnowledgeEntry> with_id(const std::string& id) const;

  /// Does now what the next search would have to. Not within a transaction.
  void index_words() const;

 private:
  friend class KnowledgeBatch;

  /// The stored entry with the same owner and text.
  std::optional<KnowledgeEntry> twin_of(const KnowledgeEntry& entry) const;
  std::vector<KnowledgeEntry> select(const std::string& rest, const std::vector<SqlValue>& values) const;

  Database& database_;
};

/// Many changes to some owners' entries, made all or none. They are worked out in memory, so that the store is held
/// only while they are written.
class KnowledgeBatch {
 public:
  KnowledgeBatch(Database& database, KnowledgeOwners owners);

  /// The owner's entry with the same id, else with the same text.
  std::optional<KnowledgeEntry> counterpart_of(const KnowledgeEntry& entry) const;
  /// For an entry without a counterpart. Both throw as those of `Knowledge` do.
  void add(KnowledgeEntry entry);
  void revise(KnowledgeEntry entry);

  /// False, with nothing written, if someone else has changed those entries meanwhile.
  bool commit();

 private:
  void keep(KnowledgeEntry entry);

  Knowledge store_;
  KnowledgeOwners owners_;
  std::vector<KnowledgeEntry> before_;
  std::map<std::string, KnowledgeEntry> entries_;  // by id
  std::map<std::string, std::string> ids_;         // by owner and text
  std::map<std::string, std::int64_t> counts_;     // by owner
  std::vector<std::string> added_;
  std::vector<std::string> revised_;
};

}  // namespace banyan
