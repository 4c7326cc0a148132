#pragma once

#include "governance/openspec_files.h"

// What `openspec/config.yaml` and the schemas say.
namespace banyan {

inline constexpr const char* usual_schema = "spec-driven";

/// Which documents a change has.
struct OpenSpecSchema {
  std::string name = usual_schema;
  std::vector<std::string> documents;  // paths or patterns in the change; none for the one built into OpenSpec
  std::string tasks = "tasks.md";      // likewise

  bool is_custom() const { return !documents.empty(); }
  bool has_specs() const;
};

/// Throws if OpenSpec keeps this project's changes in a store. A change made here would have it ignore that store.
void refuse_openspec_store(const OpenSpecFiles& files);

/// The schema that a new change gets. Throws if OpenSpec could not use it.
OpenSpecSchema schema_for_new_change(const OpenSpecFiles& files);

/// The files that hold a change's tasks, relative to it: those that its schema tracks, else `tasks.md`.
std::vector<std::string> task_files_of(const OpenSpecFiles& files, const std::string& directory);

}  // namespace banyan
