#include "api/knowledge/knowledge_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/shared_context.h"
#include "session/session.h"

namespace banyan {
namespace {

std::string evidence_text(const EvidenceStanding& standing, bool in_full) {
  if (standing.state == EvidenceState::out_of_scope) return "  [evidence in a project outside this scope]\n";
  std::string text = fmt::format("  [evidence {}{}]\n", standing.present.label(standing.root),
                                 standing.is_suspect() ? fmt::format(", {} since", name_of(standing.state)) : "");
  if (!in_full) return text;
  for (const auto line : split(standing.present.content, '\n')) text += fmt::format("  | {}\n", line);
  return text;
}

json::object evidence_json(const EvidenceStanding& standing) {
  if (standing.state == EvidenceState::out_of_scope) return {{"state", name_of(standing.state)}, {"suspect", false}};
  const Evidence& evidence = standing.present;
  return {{"state", name_of(standing.state)},
          {"suspect", standing.is_suspect()},
          {"label", evidence.label(standing.root)},
          {"project", standing.root},
          {"project_id", evidence.project_id},
          {"path", evidence.path},
          {"first_line", evidence.first_line},
          {"last_line", evidence.first_line + evidence.line_count() - 1},
          {"content", evidence.content}};
}

}  // namespace

KnowledgeView::KnowledgeView(Request& request)
    : request_(request),
      knowledge_(request.services().database),
      reader_(evidence_reader(*request.session())),
      owners_(owners_in(request.session()->record().workspace_id, request.scope())) {}

KnowledgeEntry KnowledgeView::named() const {
  const std::string id = request_.text("id");
  if (auto entry = knowledge_.with_id(id); entry && owners_.own(*entry)) return std::move(*entry);
  throw Error(ErrorKind::not_found, fmt::format("there is no memory or knowledge {}", utf8_prefix(id, 100)),
              "`banyan knowledge list`, or the tool recall, shows the ids.");
}

KnowledgeEntry KnowledgeView::draft(const Root* root) const {
  KnowledgeEntry entry{.session_id = request_.session()->id()};
  if (root == nullptr && !owners_.workspace_id.empty()) {
    entry.workspace_id = owners_.workspace_id;
    return entry;
  }
  if (root == nullptr) root = &request_.scope().active();
  if (root->project_id.empty()) {
    throw Error(ErrorKind::refused, fmt::format("{} is the rest of a repository, and has no memory", root->name),
                "Name a project as root.");
  }
  entry.project_id = root->project_id;
  return entry;
}

std::vector<Evidence> KnowledgeView::record(const std::vector<std::string>& references) {
  std::vector<Evidence> evidence;
  for (const std::string& reference : references) {
    Evidence recorded = reader_.record(reference);
    if (std::ranges::find(evidence, recorded) == evidence.end()) evidence.push_back(std::move(recorded));
    if (evidence.size() > Knowledge::evidence_limit) break;  // The store refuses it.
  }
  return evidence;
}

KnowledgeEntry KnowledgeView::confirm(KnowledgeEntry entry, const std::vector<std::string>& references) {
  std::vector<Evidence> renewed = record(references);
  for (const Evidence& old : entry.evidence) {
    // What a session cannot see, it cannot replace.
    if (references.empty() || reader_.root_of(old.project_id) == nullptr) renewed.push_back(reader_.renew(old));
  }
  entry.evidence = std::move(renewed);
  return knowledge_.revise(std::move(entry));
}

bool KnowledgeView::is_suspect(const KnowledgeEntry& entry) {
  return std::ranges::any_of(entry.evidence, [&](const Evidence& each) { return reader_.check(each).is_suspect(); });
}

std::string KnowledgeView::owner_name(const KnowledgeEntry& entry) const {
  if (!entry.workspace_id.empty()) return "workspace " + request_.session()->record().workspace_name;
  const Root* root = reader_.root_of(entry.project_id);
  return root != nullptr ? root->name : knowledge_.place_of(entry.project_id);
}

Reply KnowledgeView::show(const KnowledgeEntry& entry, bool in_full) {
  std::string body;
  for (const auto line : split(entry.text, '\n')) body += fmt::format("  {}\n", line);
  bool suspect = false;
  json::array evidence;
  for (const Evidence& each : entry.evidence) {
    const EvidenceStanding standing = reader_.check(each);
    suspect = suspect || standing.is_suspect();
    body += evidence_text(standing, in_full);
    evidence.push_back(evidence_json(standing));
  }
  const bool is_memory = entry.workspace_id.empty();
  return {fmt::format("{} {}, {}{}\n{}", entry.id, owner_name(entry), iso_time(entry.created_at).substr(0, 10),
                      suspect ? ", SUSPECT" : "", body),
          json::object{{"id", entry.id},
                       {"owner", owner_name(entry)},
                       {"project", is_memory ? json::value(owner_name(entry)) : json::value()},
                       {"project_id", is_memory ? json::value(entry.project_id) : json::value()},
                       {"text", entry.text},
                       {"created_at", iso_time(entry.created_at)},
                       {"suspect", suspect},
                       {"evidence", std::move(evidence)}}};
}

void KnowledgeView::list(Reply& reply, const KnowledgeEntry& entry, bool in_full) {
  Reply one = show(entry, in_full);
  reply.text += one.text;
  reply.data.as_array().push_back(std::move(one.data));
}

Reply forget_entry(Knowledge& knowledge, const KnowledgeEntry& entry) {
  knowledge.forget(entry.id);
  return {fmt::format("Forgot {}: {}\n", entry.id, entry.text), json::object{{"id", entry.id}, {"text", entry.text}}};
}

Reply forget_named_entry(Request& request) {
  KnowledgeView view(request);
  return forget_entry(view.store(), view.named());
}

}  // namespace banyan
