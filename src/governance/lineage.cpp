#include "governance/lineage.h"

#include <algorithm>

#include "store/database.h"

namespace banyan {
namespace {

std::vector<LineageLink> select_links(Database& database, const std::string& rest,
                                      const std::vector<SqlValue>& values) {
  std::vector<LineageLink> links;
  for (const Row& row : database.query(
           "SELECT subject, kind, reference, title, project, created_at FROM lineage_links WHERE " + rest, values)) {
    const LinkKind kind = enum_named<LinkKind>(row.text(1)).value();
    links.push_back({row.text(0), kind, row.text(2), row.text(3), row.text(4), row.integer(5)});
  }
  return links;
}

}  // namespace

void record_lineage(Database& database, const LineageLink& link) {
  database.execute("INSERT OR IGNORE INTO lineage_links VALUES (?, ?, ?, ?, ?, ?)",
                   {link.subject, word_of(link.kind), link.reference, link.project_id, link.title, now()});
}

std::vector<LineageLink> links_of(Database& database, const std::vector<std::string>& subjects) {
  std::vector<LineageLink> links;
  for (const std::string& subject : subjects) {
    std::ranges::move(select_links(database, "subject = ? ORDER BY rowid DESC", {subject}), std::back_inserter(links));
  }
  return links;
}

std::vector<LineageLink> links_to(Database& database, LinkKind kind, const std::string& reference,
                                  const std::string& project_id) {
  return select_links(database, "kind = ? AND reference = ? AND project = ? ORDER BY rowid",
                      {word_of(kind), reference, project_id});
}

}  // namespace banyan
