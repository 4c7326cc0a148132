#pragma once

#include "agent/acp_types.h"
#include "tty/styled_text.h"

namespace banyan {

/// An agent's edit. Most agents send only the passage that changes, so it is looked up in the file, which gives the
/// lines around it and their numbers.
struct EditInFile {
  FileDiff edit;
  std::optional<std::string> file;  // what it holds now, if it can be read
  bool made = false;

  /// If there are more than `most` lines of the file, the rest is counted, and each is cut to one row.
  StyledLines lines(std::size_t columns, std::size_t most = SIZE_MAX) const;
};

}  // namespace banyan
