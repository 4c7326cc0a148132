#include "governance/knowledge.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <thread>

#include "base/ids.h"
#include "base/text.h"
#include "governance/stored_text.h"
#include "store/database.h"
#include "store/word_search.h"

namespace banyan {
namespace {

constexpr std::size_t knowledge_query_bytes = 500;

void make_storable(KnowledgeEntry& entry) {
  entry.text = storable_text("the text", entry.text, Knowledge::size_limit);
  if (entry.text.empty()) throw Error(ErrorKind::usage, "the text is empty");
  if (entry.evidence.size() > Knowledge::evidence_limit) {
    throw Error(ErrorKind::refused,
                fmt::format("an entry takes at most {} pieces of evidence", Knowledge::evidence_limit),
                "Keep one fact in each entry.");
  }
}

Columns knowledge_columns(KnowledgeEntry& entry) {
  return {{"id", entry.id},
          {"workspace", entry.workspace_id, null_if_empty, std::identity()},
          {"project", entry.project_id},
          {"text", entry.text},
          {"session", entry.session_id},
          {"created_at", entry.created_at}};
}

Columns evidence_columns(Evidence& piece) {
  return {{"project", piece.project_id}, {"path", piece.path},          {"first_line", piece.first_line},
          {"content", piece.content},    {"copies", piece.copies},      {"above", piece.above},
          {"below", piece.below},        {"file_size", piece.file_size}};
}

struct EvidenceOfEntry : Evidence {
  std::string entry;
};

Columns entry_evidence_columns(EvidenceOfEntry& piece) {
  Columns columns = evidence_columns(piece);
  columns.emplace_back("entry", piece.entry);
  return columns;
}

void require_room_for(const KnowledgeEntry& entry, std::int64_t count) {
  const bool is_memory = entry.workspace_id.empty();
  const std::int64_t limit = is_memory ? Knowledge::project_limit : Knowledge::workspace_limit;
  if (count < limit) return;
  throw Error(ErrorKind::refused,
              fmt::format("the {} is at its limit of {} entries", is_memory ? "project" : "workspace", limit),
              "Forget some first; recall lists them.");
}

std::string new_entry_id(const KnowledgeEntry& entry) { return new_id(entry.workspace_id.empty() ? 'm' : 'k'); }
std::string owner_key(const KnowledgeEntry& entry) { return entry.workspace_id + ' ' + entry.project_id + ' '; }

}  // namespace

bool KnowledgeOwners::own(const KnowledgeEntry& entry) const {
  if (!entry.workspace_id.empty()) return entry.workspace_id == workspace_id;
  return std::ranges::find(project_ids, entry.project_id) != project_ids.end();
}

KnowledgeOwners owners_in(const std::string& workspace_id, const Scope& scope) {
  KnowledgeOwners owners{workspace_id};
  for (const Root& root : scope.roots) {
    if (!root.project_id.empty()) owners.project_ids.push_back(root.project_id);
  }
  return owners;
}

std::vector<KnowledgeEntry> Knowledge::select(const std::string& rest, const std::vector<SqlValue>& values) const {
  std::vector<KnowledgeEntry> entries;
  std::vector<EvidenceOfEntry> pieces;
  const std::string from = "knowledge k " + rest + " k.seq DESC";
  database_.transaction([&] {
    entries = database_.select(knowledge_columns, from, values);
    if (entries.empty()) return;
    pieces =
        database_.select(entry_evidence_columns,
                         "evidence WHERE entry IN (SELECT k.id FROM " + from + ") ORDER BY entry, position", values);
  });
  for (KnowledgeEntry& entry : entries) {
    for (const Evidence& piece : std::ranges::equal_range(pieces, entry.id, {}, &EvidenceOfEntry::entry))
      entry.evidence.push_back(piece);
  }
  return entries;
}

KnowledgeEntry Knowledge::add(KnowledgeEntry entry) {
  make_storable(entry);
  const SqlValue workspace = null_if_empty(entry.workspace_id);
  database_.transaction([&] {
    if (auto twin = twin_of(entry)) {
      // A file that is named again is recorded anew.
      std::erase_if(twin->evidence, [&](const Evidence& old) {
        return std::ranges::any_of(entry.evidence, [&](const Evidence& each) {
          return each.project_id == old.project_id && each.path == old.path;
        });
      });
      std::ranges::move(entry.evidence, std::back_inserter(twin->evidence));
      entry = revise(std::move(*twin));
      return;
    }
    require_room_for(
        entry, database_.value<std::int64_t>("SELECT count(*) FROM knowledge WHERE workspace IS ? AND project = ?",
                                             {workspace, entry.project_id}));
    if (entry.id.empty() || with_id(entry.id)) entry.id = new_entry_id(entry);
    if (entry.created_at == 0) entry.created_at = now();
    database_.write("INSERT INTO knowledge", knowledge_columns, entry);
    entry = revise(std::move(entry));
  });
  return entry;
}

KnowledgeEntry Knowledge::revise(KnowledgeEntry entry) {
  make_storable(entry);
  database_.transaction([&] {
    database_.execute("UPDATE knowledge SET text = ?1 WHERE id = ?2 AND text != ?1", {entry.text, entry.id});
    database_.set_list("evidence", {"entry", entry.id}, evidence_columns, entry.evidence);
  });
  return entry;
}

void Knowledge::forget(const std::string& id) { database_.execute("DELETE FROM knowledge WHERE id = ?", {id}); }

// Trigrams cost more than all else in saving an entry. So they are made before a search, a few entries at a time.
void Knowledge::index_words() const {
  const auto waiting = [&] {
    return database_.value<std::int64_t>(
        "SELECT max(seq) FROM (SELECT seq FROM unindexed_knowledge ORDER BY seq LIMIT 50)");
  };
  while (waiting() > 0) {
    database_.unsynced_transaction([&] {
      const std::int64_t last = waiting();
      database_.execute(
          "REPLACE INTO knowledge_words (rowid, text) SELECT seq, text FROM unindexed_knowledge CROSS JOIN knowledge "
          "USING (seq) WHERE seq <= ?",
          {last});
      database_.execute("DELETE FROM unindexed_knowledge WHERE seq <= ?", {last});
    });
    // A mutex does not take turns by itself.
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

std::vector<KnowledgeEntry> Knowledge::of(const KnowledgeOwners& owners, std::string_view query) const {
  std::vector<std::string> phrases;
  std::vector<std::string> short_words;
  for (const std::string& word : query_words(storable_text("the query", query, knowledge_query_bytes))) {
    is_indexed_word(word) ? phrases.push_back(fts_phrase(word)) : short_words.push_back(word);
  }
  std::vector<SqlValue> values{owners.workspace_id};
  values.insert(values.end(), owners.project_ids.begin(), owners.project_ids.end());
  const std::string owned = fmt::format("(k.workspace = ? OR k.project IN ({}))",
                                        join(std::vector<std::string>(values.size() - 1, "?"), ","));
  std::string rest = "WHERE " + owned + " ORDER BY";
  if (!phrases.empty()) {
    index_words();
    values.insert(values.begin(), join(phrases, " "));
    // The LIMIT keeps SQLite from searching and ranking anew for each entry.
    rest =
        "JOIN (SELECT rowid AS seq, rank FROM knowledge_words WHERE knowledge_words MATCH ? LIMIT -1) w "
        "ON w.seq = k.seq WHERE " +
        owned + " ORDER BY w.rank,";
  }
  auto entries = select(rest, values);

  RE2::Options options(RE2::Quiet);
  options.set_literal(true);
  options.set_case_sensitive(false);
  for (const std::string& word : short_words) {
    const RE2 pattern(word, options);
    std::erase_if(entries, [&](const KnowledgeEntry& entry) { return !RE2::PartialMatch(entry.text, pattern); });
  }
  return entries;
}

std::vector<KnowledgeEntry> Knowledge::all_memories() const { return select("WHERE k.workspace IS NULL ORDER BY", {}); }

std::optional<KnowledgeEntry> Knowledge::with_id(const std::string& id) const {
  return first_of(select("WHERE k.id = ? ORDER BY", {id}));
}

std::optional<KnowledgeEntry> Knowledge::twin_of(const KnowledgeEntry& entry) const {
  return first_of(select("WHERE k.workspace IS ? AND k.project = ? AND k.text = ? ORDER BY",
                         {null_if_empty(entry.workspace_id), entry.project_id, entry.text}));
}

KnowledgeBatch::KnowledgeBatch(Database& database, KnowledgeOwners owners)
    : store_(database), owners_(std::move(owners)), before_(store_.of(owners_)) {
  for (const KnowledgeEntry& entry : before_) {
    ++counts_[owner_key(entry)];
    ids_.emplace(owner_key(entry) + entry.text, entry.id);
    entries_.emplace(entry.id, entry);
  }
}

void KnowledgeBatch::keep(KnowledgeEntry entry) {
  KnowledgeEntry& kept = entries_[entry.id];
  if (const auto old = ids_.find(owner_key(kept) + kept.text); old != ids_.end() && old->second == entry.id)
    ids_.erase(old);
  ids_[owner_key(entry) + entry.text] = entry.id;
  kept = std::move(entry);
}

std::optional<KnowledgeEntry> KnowledgeBatch::counterpart_of(const KnowledgeEntry& entry) const {
  const auto same = entries_.find(entry.id);
  if (same != entries_.end() && owner_key(same->second) == owner_key(entry)) return same->second;
  const auto twin = ids_.find(owner_key(entry) + storable_text("the text", entry.text, Knowledge::size_limit));
  return twin != ids_.end() ? std::optional(entries_.at(twin->second)) : std::nullopt;
}

void KnowledgeBatch::add(KnowledgeEntry entry) {
  make_storable(entry);
  require_room_for(entry, counts_[owner_key(entry)]++);
  while (entry.id.empty() || entries_.contains(entry.id) ||
         store_.database_.value<bool>("SELECT 1 FROM knowledge WHERE id = ?", {entry.id})) {
    entry.id = new_entry_id(entry);
  }
  if (entry.created_at == 0) entry.created_at = now();
  added_.push_back(entry.id);
  keep(std::move(entry));
}

void KnowledgeBatch::revise(KnowledgeEntry entry) {
  make_storable(entry);
  entry.created_at = entries_.at(entry.id).created_at;
  revised_.push_back(entry.id);
  keep(std::move(entry));
}

bool KnowledgeBatch::commit() {
  Database& database = store_.database_;
  bool unchanged = true;
  if (added_.empty() && revised_.empty()) return unchanged;
  database.transaction([&] {
    unchanged = store_.of(owners_) == before_;
    if (!unchanged) return;
    for (const std::string& id : added_) {
      const KnowledgeEntry& entry = entries_.at(id);
      database.write("INSERT INTO knowledge", knowledge_columns, entry);
      if (!entry.evidence.empty()) database.set_list("evidence", {"entry", entry.id}, evidence_columns, entry.evidence);
    }
    for (const std::string& id : revised_) store_.revise(entries_.at(id));
  });
  return unchanged;
}

}  // namespace banyan
