#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "governance/evidence.h"

// Knowledge as Markdown; docs/knowledge.md gives the format. Projects go by name, since ids differ between machines.
namespace banyan {

struct WrittenEvidence {
  std::string reference;  // `root:path:3-5`
  Evidence recorded;      // only the content and what tells its copies apart; no content if the file gives none
};

struct WrittenEntry {
  std::string id;       // may be empty
  std::string project;  // of a memory
  Timestamp created_at = 0;
  std::string text;
  std::vector<WrittenEvidence> evidence;
  std::size_t line = 0;   // where it was read
  bool is_loose = false;  // it stood in no section and no list
};

std::string knowledge_as_markdown(const std::vector<WrittenEntry>& entries);

/// Takes a file's bytes. Throws if they are not text, or are from a newer Banyan.
std::vector<WrittenEntry> knowledge_from_markdown(std::string_view bytes);

}  // namespace banyan
