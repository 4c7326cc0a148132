#pragma once

#include "turn/guard/changed_controls.h"

namespace banyan {

struct GuardOutcome {
  std::vector<std::string> notices;  // for the user
  std::string note;                  // for the agent; empty if nothing was set aside
  bool has_written = false;
};

/// Sets aside what the session has changed of its controls since the baseline.
GuardOutcome review_controls(const SessionScope& session, const Baseline& baseline, const Authorship& authorship);

/// Makes git's index follow these files.
void stage_controls(const SessionScope& session, const std::vector<fs::path>& files);

/// Removes the folders, such as `.vscode`, that held nothing but this file.
void remove_emptied_folders(const fs::path& file);

}  // namespace banyan
