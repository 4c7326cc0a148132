#pragma once

#include <functional>
#include <optional>

#include "os/directories.h"
#include "workspace/workspace.h"
#include "workspace/workspaces.h"

namespace banyan {

class Database;
struct Direction;

class FileWriter;

/// Keeps the managed note in the projects and in the directions' copies of them.
class ManagedNotes {
 public:
  using Warn = std::function<void(const std::string&)>;

  ManagedNotes(Database& database, const Directories& directories, FileWriter& writer)
      : database_(database), directories_(directories), writer_(writer) {}

  /// Gives a new direction's copies of the projects the notes that the mainline has.
  void give_to(const Direction& direction, const Caller& caller, const Warn& warn);

  /// For a workspace that is about to be saved as `changed`, or deleted. Returns the step that brings the notes up to
  /// date. Throws if a note's markers do not pair up.
  std::function<void()> plan_change(const std::string& id, const std::optional<Workspace>& changed,
                                    const Caller& caller, const Warn& warn);

 private:
  Database& database_;
  const Directories& directories_;
  FileWriter& writer_;
};

}  // namespace banyan
