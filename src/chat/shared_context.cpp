#include "chat/shared_context.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "governance/knowledge.h"
#include "governance/lineage.h"
#include "governance/project_documents.h"
#include "governance/stored_text.h"
#include "governance/workspace_tasks.h"
#include "turn/turn_lineage.h"

namespace banyan {
namespace {

constexpr std::size_t context_index_bytes = 3000;
constexpr std::size_t knowledge_summary_bytes = 160;

/// The owners take turns, so that one with many items does not crowd out the others.
template <class Item, class Line>
std::string bounded_index(const std::vector<std::vector<Item>>& by_owner, std::string_view tool, const Line& line) {
  std::size_t left = 0;
  for (const auto& items : by_owner) left += items.size();
  std::string text;
  for (std::size_t rank = 0; left > 0 && text.size() < context_index_bytes; ++rank) {
    for (const auto& items : by_owner) {
      if (rank >= items.size() || text.size() >= context_index_bytes) continue;
      text += line(items[rank]);
      --left;
    }
  }
  return left == 0 ? text : text + fmt::format("[{} more; find them with `{}`.]\n", left, tool);
}

std::string task_briefing(const SessionScope& session, const EvidenceReader& reader) {
  Database& database = session.host().database;
  const auto links = links_of(database, lineage_subjects(session.host(), session.id()));
  const auto link = std::ranges::find(links, LinkKind::task, &LineageLink::kind);
  if (link == links.end()) return {};
  const auto task = WorkspaceTasks(database, session.record().workspace_id).find(link->reference);
  if (!task) return {};
  std::vector<std::string> targets;
  for (const std::string& id : task->project_ids) {
    const Root* root = reader.root_of(id);
    targets.push_back(root != nullptr ? root->name : "one outside this scope");
  }
  return fmt::format(
      "<task>\nThis session's work belongs to the task {}. Mark it done with `task_save` only once all of it is.\n"
      "{}\n{}\n</task>\n\n",
      task->id, targets.empty() ? "" : "Target projects: " + join(targets, ", ") + ".\n", task->goal());
}

std::string knowledge_index(const SessionScope& session, EvidenceReader& reader) {
  const Knowledge knowledge(session.host().database);
  std::vector<std::vector<KnowledgeEntry>> by_owner{knowledge.of({session.record().workspace_id})};
  for (const Root* root : session.scope().search_order()) {
    if (!root->project_id.empty()) by_owner.push_back(knowledge.of({"", {root->project_id}}));
  }
  const std::string index = bounded_index(by_owner, "recall", [&](const KnowledgeEntry& entry) {
    const Root* root = reader.root_of(entry.project_id);
    const bool suspect =
        std::ranges::any_of(entry.evidence, [&](const Evidence& each) { return reader.check(each).is_suspect(); });
    return fmt::format("- {}{}{}: {}\n", entry.id, root != nullptr ? ' ' + root->name : "",
                       suspect ? " (suspect: its evidence changed)" : "",
                       first_words(entry.text, knowledge_summary_bytes));
  });
  if (index.empty()) return {};
  return fmt::format(
      "<knowledge>\nNotes that were saved earlier; they may be out of date. `recall` gives one in full.\n"
      "{}</knowledge>\n\n",
      index);
}

std::string document_index(const SessionScope& session) {
  const Boundary boundary = session.for_agent().boundary();
  std::vector<std::vector<ProjectDocument>> by_owner;
  for (const Root* root : boundary.scope().search_order()) by_owner.push_back(documents_in(boundary, *root).found);
  const std::string index = bounded_index(by_owner, "specs", [&](const ProjectDocument& document) {
    return fmt::format("- {} {}\n", printable(valid_utf8(document.label())), document_summary(boundary, document));
  });
  if (index.empty()) return {};
  return fmt::format(
      "<specs>\nSpecs and guidelines. Each binds only its own root; read those that bear on your work.\n{}</specs>\n\n",
      index);
}

}  // namespace

EvidenceReader evidence_reader(const SessionScope& session) {
  return {session.scope(), session.host().directories, session.caller(), session.host().tables};
}

std::string shared_context(const SessionScope& session) {
  EvidenceReader reader = evidence_reader(session);
  return task_briefing(session, reader) + knowledge_index(session, reader) + document_index(session);
}

}  // namespace banyan
