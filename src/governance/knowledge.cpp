#include "governance/knowledge.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "governance/stored_text.h"
#include "store/database.h"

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

SqlValue workspace_column(const KnowledgeEntry& entry) {
  return entry.workspace_id.empty() ? SqlValue(nullptr) : SqlValue(entry.workspace_id);
}

std::vector<std::string> query_words(std::string_view query) {
  std::string text = storable_text("the query", query, knowledge_query_bytes);
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  std::vector<std::string> words;
  for (const auto word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

/// The index is of trigrams, so that part of an identifier, and text without spaces, can be found.
bool is_indexed_word(std::string_view word) {
  return std::ranges::count_if(word, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; }) >= 3;
}

/// In quotes nothing is query syntax.
std::string fts_phrase(std::string_view word) {
  std::string phrase = "\"";
  for (const char c : word) phrase.append(c == '"' ? 2 : 1, c);
  return phrase + '"';
}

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
  for (const Row& row : database_.query(
           "SELECT k.id, k.workspace, k.project, k.text, k.session, k.created_at, e.project, e.path, e.first_line, "
           "e.content, e.copies, e.above, e.below, e.file_size "
           "FROM knowledge k LEFT JOIN evidence e ON e.entry = k.id " +
               rest + " k.seq DESC, e.position",
           values)) {
    if (entries.empty() || entries.back().id != row.text(0)) {
      entries.push_back({row.text(0), row.text(1), row.text(2), row.text(3), row.text(4), row.integer(5)});
    }
    if (row.text(6).empty()) continue;
    entries.back().evidence.push_back({row.text(6), row.text(7), row.integer(8), row.text(9), row.integer(10),
                                       static_cast<std::uint32_t>(row.integer(11)),
                                       static_cast<std::uint32_t>(row.integer(12)),
                                       static_cast<std::uint64_t>(row.integer(13))});
  }
  return entries;
}

KnowledgeEntry Knowledge::add(KnowledgeEntry entry) {
  make_storable(entry);
  const bool is_memory = entry.workspace_id.empty();
  const SqlValue workspace = workspace_column(entry);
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
    const std::int64_t limit = is_memory ? project_limit : workspace_limit;
    const auto count = database_.query("SELECT count(*) FROM knowledge WHERE workspace IS ? AND project = ?",
                                       {workspace, entry.project_id});
    if (count.at(0).integer(0) >= limit) {
      throw Error(ErrorKind::refused,
                  fmt::format("the {} is at its limit of {} entries", is_memory ? "project" : "workspace", limit),
                  "Forget some first; recall lists them.");
    }
    if (entry.id.empty() || with_id(entry.id)) entry.id = new_id(is_memory ? 'm' : 'k');
    if (entry.created_at == 0) entry.created_at = now();
    database_.execute(
        "INSERT INTO knowledge (id, workspace, project, text, session, created_at) VALUES (?, ?, ?, ?, ?, ?)",
        {entry.id, workspace, entry.project_id, entry.text, entry.session_id, entry.created_at});
    entry = revise(std::move(entry));
  });
  return entry;
}

KnowledgeEntry Knowledge::revise(KnowledgeEntry entry) {
  make_storable(entry);
  database_.transaction([&] {
    database_.execute("UPDATE knowledge SET text = ?1 WHERE id = ?2 AND text != ?1", {entry.text, entry.id});
    database_.execute("DELETE FROM evidence WHERE entry = ?", {entry.id});
    int position = 0;
    for (const Evidence& each : entry.evidence) {
      database_.execute("INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        {entry.id, position++, each.project_id, each.path, each.first_line, each.content, each.copies,
                         each.above, each.below, each.file_size});
    }
  });
  return entry;
}

void Knowledge::forget(const std::string& id) { database_.execute("DELETE FROM knowledge WHERE id = ?", {id}); }

std::vector<KnowledgeEntry> Knowledge::of(const KnowledgeOwners& owners, std::string_view query) const {
  std::vector<std::string> phrases;
  std::vector<std::string> short_words;
  for (const std::string& word : query_words(query)) {
    is_indexed_word(word) ? phrases.push_back(fts_phrase(word)) : short_words.push_back(word);
  }
  std::vector<SqlValue> values{owners.workspace_id};
  values.insert(values.end(), owners.project_ids.begin(), owners.project_ids.end());
  const std::string owned = fmt::format("(k.workspace = ? OR k.project IN ({}))",
                                        join(std::vector<std::string>(values.size() - 1, "?"), ","));
  std::string rest = "WHERE " + owned + " ORDER BY";
  if (!phrases.empty()) {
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
  auto found = select("WHERE k.id = ? ORDER BY", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::optional<KnowledgeEntry> Knowledge::twin_of(const KnowledgeEntry& entry) const {
  auto found = select("WHERE k.workspace IS ? AND k.project = ? AND k.text = ? ORDER BY",
                      {workspace_column(entry), entry.project_id, entry.text});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::string Knowledge::place_of(const std::string& project_id) const {
  const auto rows = database_.query(
      "SELECT path FROM projects WHERE id = ?1 UNION ALL SELECT path FROM project_ids WHERE id = ?1", {project_id});
  return rows.empty() ? "" : rows.front().text(0);
}

}  // namespace banyan
