#include "governance/lineage.h"

#include <algorithm>

#include "store/database.h"

namespace banyan {
namespace {

Columns link_columns(LineageLink& link) {
  return {{"subject", link.subject},      {"kind", link.kind},          {"reference", link.reference},
          {"title", link.title},          {"project", link.project_id}, {"created_at", link.created_at},
          {"generation", link.generation}};
}

}  // namespace

void record_lineage(Database& database, const LineageLink& link) {
  LineageLink dated = link;
  dated.created_at = now();
  database.write("INSERT OR IGNORE INTO lineage_links", link_columns(dated));
}

std::vector<LineageLink> links_of(Database& database, const std::vector<std::string>& subjects) {
  std::vector<LineageLink> links;
  for (const std::string& subject : subjects) {
    std::ranges::move(database.select(link_columns, "lineage_links WHERE subject = ? ORDER BY rowid DESC", {subject}),
                      std::back_inserter(links));
  }
  return links;
}

std::vector<LineageLink> links_to(Database& database, LinkKind kind, const std::string& reference,
                                  const std::string& project_id) {
  return database.select(link_columns, "lineage_links WHERE kind = ? AND reference = ? AND project = ? ORDER BY rowid",
                         {kind, reference, project_id});
}

}  // namespace banyan
