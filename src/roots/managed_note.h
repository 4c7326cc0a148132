#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "os/directories.h"
#include "workspace/workspaces.h"

namespace banyan {

class Database;
struct Direction;

class FileWriter;

/// Keeps the managed note in the projects and in the directions' copies of them. The daemon has one.
class ManagedNotes {
 public:
  using Warn = std::function<void(const std::string&)>;

  ManagedNotes(Database& database, const Directories& directories, FileWriter& writer)
      : database_(database), directories_(directories), writer_(writer) {}

  /// Gives a new direction's copies of the projects the notes that the mainline has.
  void give_to(const Direction& direction, const Caller& caller, const Warn& warn);

  /// Makes a change to the saved workspaces, and brings the note up to date wherever that concerns it. If a note's
  /// markers do not pair up, nothing changes.
  void change(const std::function<void()>& change, const Caller& caller, const Warn& warn,
              const std::string& refresh_workspace_id);

 private:
  Database& database_;
  const Directories& directories_;
  FileWriter& writer_;
  std::mutex mutex_;
};

}  // namespace banyan
