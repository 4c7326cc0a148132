#pragma once

#include "api/request.h"
#include "governance/knowledge.h"

namespace banyan {

/// The knowledge that is open to a request's session, checked against that session's files.
class KnowledgeView {
 public:
  explicit KnowledgeView(Request& request);

  Knowledge& store() { return knowledge_; }
  EvidenceReader& reader() { return reader_; }
  const KnowledgeOwners& owners() const { return owners_; }

  /// The one that the argument `id` names. One that is not open to the session is answered like one that does not
  /// exist.
  KnowledgeEntry named() const;
  /// A new entry of the named root; without one, of the workspace, or of the active project if there is none.
  KnowledgeEntry draft(const Root* root) const;
  std::vector<Evidence> record(const std::vector<std::string>& references);
  /// Stores the entry with the given evidence, or else with what now stands in the place of its own.
  KnowledgeEntry confirm(KnowledgeEntry entry, const std::vector<std::string>& references);

  bool is_suspect(const KnowledgeEntry& entry);
  /// The name of its project, or of the workspace.
  std::string owner_name(const KnowledgeEntry& entry) const;

  /// `in_full` adds the recorded lines to the text. Evidence in a project outside the scope is only said to exist.
  Reply show(const KnowledgeEntry& entry, bool in_full);
  /// Adds to a reply whose data is a list.
  void list(Reply& reply, const KnowledgeEntry& entry, bool in_full = false);

 private:
  Request& request_;
  Knowledge knowledge_;
  EvidenceReader reader_;
  KnowledgeOwners owners_;
};

/// Shows the text a last time, so that a mistake can be put right.
Reply forget_entry(Knowledge& knowledge, const KnowledgeEntry& entry);

/// The handler that deletes the entry of the argument `id`.
Reply forget_named_entry(Request& request);

}  // namespace banyan
