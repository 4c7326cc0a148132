#pragma once

#include "api/request.h"
#include "governance/knowledge.h"

namespace banyan {

BOOST_DESCRIBE_ENUM(EvidenceState, holds, changed, gone, out_of_scope);

struct EvidenceLines {
  std::string label;
  std::string project;
  std::string project_id;
  std::string path;
  std::int64_t first_line = 0;
  std::int64_t last_line = 0;
  std::string content;
};
BOOST_DESCRIBE_STRUCT(EvidenceLines, (), (label, project, project_id, path, first_line, last_line, content));

struct ShownEvidence {
  EvidenceState state{};
  bool suspect = false;
  Spread<EvidenceLines> lines;             // none in a project outside the scope
  Omittable<EvidenceLines> successor;      // what confirming would record in place of changed lines
  Omittable<std::string> missing_project;  // of the workspace, if that is why it is out of scope
};
BOOST_DESCRIBE_STRUCT(ShownEvidence, (), (state, suspect, lines, successor, missing_project));

struct ShownEntry {
  std::string id;
  std::string owner;
  std::optional<std::string> project;  // of a memory
  std::optional<std::string> project_id;
  std::string text;
  IsoTime created_at;
  bool suspect = false;
  std::vector<ShownEvidence> evidence;
};
BOOST_DESCRIBE_STRUCT(ShownEntry, (), (id, owner, project, project_id, text, created_at, suspect, evidence));

std::string entry_text(const ShownEntry& entry);
/// With the recorded lines.
std::string full_entry_text(const ShownEntry& entry);
std::string entries_text(const std::vector<ShownEntry>& entries);

/// The knowledge that is open to a request's session, checked against that session's files.
class KnowledgeView {
 public:
  explicit KnowledgeView(Request& request);

  Knowledge& store() { return knowledge_; }
  EvidenceReader& reader() { return reader_; }
  const KnowledgeOwners& owners() const { return owners_; }

  /// One that is not open to the session is answered like one that does not exist.
  KnowledgeEntry named(const std::string& id) const;
  /// A new entry of the named root; without one, of the workspace, or of the active project if there is none.
  KnowledgeEntry draft(const Root* root) const;
  std::vector<Evidence> record(const std::vector<std::string>& references);
  /// Stores the entry with the given evidence, or else with what now stands in the place of its own.
  KnowledgeEntry confirm(KnowledgeEntry entry, const std::vector<std::string>& references);

  /// Stores the entry with the given evidence. A piece that is named as it is shown stays as recorded, suspect or not.
  KnowledgeEntry replace_evidence(KnowledgeEntry entry, const std::vector<std::string>& references);

  /// The name of its project, if that belongs to the workspace and is not where it was.
  std::optional<std::string> missing_project_of(const Evidence& evidence) const;

  /// The name of its project, or of the workspace.
  std::string owner_name(const KnowledgeEntry& entry) const;

  ShownEntry show(const KnowledgeEntry& entry);

 private:
  Request& request_;
  Knowledge knowledge_;
  EvidenceReader reader_;
  KnowledgeOwners owners_;
};

BOOST_DESCRIBE_STRUCT(KnowledgeEntry, (), (id, text));

/// Shows the text a last time, so that a mistake can be put right.
std::string forgotten_text(const KnowledgeEntry& entry);

template <class Arguments>
KnowledgeEntry forget_entry(Request& request, const Arguments& given) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.named(given.id);
  view.store().forget(entry.id);
  return entry;
}

}  // namespace banyan
