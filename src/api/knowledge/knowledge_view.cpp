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
  if (evidence.missing_project) return fmt::format("  [evidence in {}, which is missing]\n", *evidence.missing_project);
  if (!evidence.lines) return "  [evidence in a project outside this scope]\n";
  std::string text = fmt::format("  [evidence {}{}]\n", evidence.lines->label,
                                 evidence.suspect ? fmt::format(", {} since", name_of(evidence.state)) : "");
  if (!in_full) return text;
  for (const auto line : split(evidence.lines->content, '\n')) text += fmt::format("  | {}\n", line);
  if (!evidence.successor) return text;
  text += fmt::format("  [in its place now: {}]\n", evidence.successor->label);
  for (const auto line : split(evidence.successor->content, '\n')) text += fmt::format("  | {}\n", line);
  return text;
}

std::string text_of_entry(const ShownEntry& entry, bool in_full) {
  std::string text = fmt::format("{} {}, {}{}\n", entry.id, entry.owner, iso_time(entry.created_at.time).substr(0, 10),
                                 entry.suspect ? ", SUSPECT" : "");
  for (const auto line : split(entry.text, '\n')) text += fmt::format("  {}\n", line);
  for (const ShownEvidence& each : entry.evidence) text += evidence_text(each, in_full);
  return text;
}

EvidenceLines lines_of(const Evidence& evidence, const std::string& root) {
  return {evidence.label(root), root,
          evidence.project_id,  evidence.path,
          evidence.first_line,  evidence.first_line + evidence.line_count() - 1,
          evidence.content};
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

KnowledgeEntry KnowledgeView::replace_evidence(KnowledgeEntry entry, const std::vector<std::string>& references) {
  std::vector<std::string> fresh = references;
  std::erase_if(entry.evidence, [&](const Evidence& old) {
    const EvidenceStanding standing = reader_.check(old);
    if (standing.state == EvidenceState::out_of_scope) return false;
    return std::erase(fresh, standing.present.label(standing.root)) == 0;
  });
  std::ranges::move(record(fresh), std::back_inserter(entry.evidence));
  return knowledge_.revise(std::move(entry));
}

std::optional<std::string> KnowledgeView::missing_project_of(const Evidence& evidence) const {
  const auto workspace = request_.services().workspaces.with_id(owners_.workspace_id);
  const Project* project = workspace ? workspace->project_with_id(evidence.project_id) : nullptr;
  return project != nullptr && !directory_stands(project->path) ? std::optional(project->name) : std::nullopt;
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
  for (const Evidence& each : entry.evidence) {
    const EvidenceStanding standing = reader_.check(each);
    ShownEvidence& piece = shown.evidence.emplace_back(ShownEvidence{standing.state, standing.is_suspect()});
    if (standing.state != EvidenceState::out_of_scope) {
      piece.lines = lines_of(standing.present, standing.root);
    } else if (auto missing = missing_project_of(each)) {
      piece.missing_project = std::move(*missing);
    }
    if (standing.state != EvidenceState::changed) continue;
    if (const auto successor = reader_.successor(each)) piece.successor = lines_of(*successor, standing.root);
  }
  shown.suspect = std::ranges::any_of(shown.evidence, &ShownEvidence::suspect);
  return shown;
}

std::string forgotten_text(const KnowledgeEntry& entry) { return fmt::format("Forgot {}: {}\n", entry.id, entry.text); }

}  // namespace banyan
