#include "api/knowledge/knowledge_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "chat/shared_context.h"
#include "session/session.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

std::string evidence_text(const ShownEvidence& evidence, bool in_full) {
  if (!evidence.lines) return "  [evidence in a project outside this scope]\n";
  std::string text = fmt::format("  [evidence {}{}]\n", evidence.lines->label,
                                 evidence.suspect ? fmt::format(", {} since", name_of(evidence.state)) : "");
  if (!in_full) return text;
  for (const auto line : split(evidence.lines->content, '\n')) text += fmt::format("  | {}\n", line);
  return text;
}

std::string text_of_entry(const ShownEntry& entry, bool in_full) {
  std::string text = fmt::format("{} {}, {}{}\n", entry.id, entry.owner, iso_time(entry.created_at.time).substr(0, 10),
                                 entry.suspect ? ", SUSPECT" : "");
  for (const auto line : split(entry.text, '\n')) text += fmt::format("  {}\n", line);
  for (const ShownEvidence& each : entry.evidence) text += evidence_text(each, in_full);
  return text;
}

ShownEvidence shown_evidence(const EvidenceStanding& standing) {
  ShownEvidence shown{standing.state, standing.is_suspect()};
  if (standing.state == EvidenceState::out_of_scope) return shown;
  const Evidence& evidence = standing.present;
  shown.lines = EvidenceLines{evidence.label(standing.root),
                              standing.root,
                              evidence.project_id,
                              evidence.path,
                              evidence.first_line,
                              evidence.first_line + evidence.line_count() - 1,
                              evidence.content};
  return shown;
}

}  // namespace

std::string entry_text(const ShownEntry& entry) { return text_of_entry(entry, false); }
std::string full_entry_text(const ShownEntry& entry) { return text_of_entry(entry, true); }

std::string entries_text(const std::vector<ShownEntry>& entries) {
  std::string text;
  for (const ShownEntry& entry : entries) text += entry_text(entry);
  return text;
}

KnowledgeView::KnowledgeView(Request& request)
    : request_(request),
      knowledge_(request.services().database),
      reader_(request.scope(), request.services().directories, request.caller(), request.services().tables,
              request.boundary().hidden()),
      owners_(owners_in(request.session()->record().workspace_id, request.scope())) {}

KnowledgeEntry KnowledgeView::named(const std::string& id) const {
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

std::string KnowledgeView::owner_name(const KnowledgeEntry& entry) const {
  if (!entry.workspace_id.empty()) return "workspace " + request_.session()->record().workspace_name;
  const Root* root = reader_.root_of(entry.project_id);
  return root != nullptr ? root->name : request_.services().workspaces.place_of(entry.project_id).string();
}

ShownEntry KnowledgeView::show(const KnowledgeEntry& entry) {
  ShownEntry shown{.id = entry.id, .owner = owner_name(entry), .text = entry.text, .created_at = {entry.created_at}};
  if (entry.workspace_id.empty()) {
    shown.project = shown.owner;
    shown.project_id = entry.project_id;
  }
  for (const Evidence& each : entry.evidence) shown.evidence.push_back(shown_evidence(reader_.check(each)));
  shown.suspect = std::ranges::any_of(shown.evidence, &ShownEvidence::suspect);
  return shown;
}

std::string forgotten_text(const KnowledgeEntry& entry) { return fmt::format("Forgot {}: {}\n", entry.id, entry.text); }

}  // namespace banyan
