#pragma once

#include <string>
#include <vector>

#include "scope/location.h"

namespace banyan {

/// A spec, `openspec/specs/**/spec.md`, or a guideline, `guidelines/**/*.md`.
struct ProjectDocument {
  const Root* owner;
  bool is_spec;
  std::string path;  // relative to the owner

  std::string label() const { return owner->name + ':' + path; }
  std::string_view kind() const { return is_spec ? "spec" : "guideline"; }
};

struct ProjectDocuments {
  std::vector<ProjectDocument> found;  // specs first
  std::vector<std::string> notices;    // what was passed over
};

/// `root` is of the boundary's scope. Links to folders are not entered.
ProjectDocuments documents_in(const Boundary& boundary, const Root& root);

/// One short line: a spec's purpose or a guideline's title. Empty if it has none or cannot be read.
std::string document_summary(const Boundary& boundary, const ProjectDocument& document);

}  // namespace banyan
