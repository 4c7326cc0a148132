#include "roots/managed_note.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "direction/directions.h"
#include "files/charset.h"
#include "files/encoding.h"
#include "files/writer.h"
#include "workspace/note.h"

namespace banyan {
namespace {

struct NoteFile {
  Location location;
  std::string body;
  std::optional<std::string> wanted;  // the file's whole content
  bool is_copy = false;               // in a direction
};

struct NotePlace {
  Project project;
  std::string body;
};

std::map<fs::path, NotePlace> notes_called_for(const std::vector<Workspace>& workspaces) {
  std::map<fs::path, NotePlace> notes;
  for (const Workspace& workspace : workspaces) {
    const Project& primary = workspace.primary();
    if (!workspace.context_roots.empty()) notes[primary.path] = {primary, note_body(primary.path, workspaces)};
  }
  return notes;
}

std::optional<std::string> bytes_with_note(const std::optional<std::string>& bytes, const NoteFile& file) {
  const std::string name = file.location.path();
  const FileStart start = examine_start(bytes.value_or(""));
  if (start.binary) {
    throw Error(ErrorKind::refused, name + " is not a text file", "Nothing was changed. Save it as UTF-8.");
  }
  if (start.charset.empty()) return with_note(bytes, file.body, name);
  const std::string_view body = std::string_view(*bytes).substr(start.bom_size);
  Charset utf16(start.charset);
  const std::string text = utf16.decode(body);
  if (utf16.encode(text) != body) {
    throw Error(ErrorKind::refused, name + " is damaged UTF-16", "Nothing was changed. Save it as UTF-8.");
  }
  const auto noted = with_note(text, file.body, name);
  return noted ? std::optional(bytes->substr(0, start.bom_size) + utf16.encode(*noted)) : std::nullopt;
}

class NoteUpdate {
 public:
  NoteUpdate(const Directories& directories, const Caller& caller, std::function<void(const std::string&)> warn)
      : directories_(directories), caller_(caller), warn_(std::move(warn)) {}

  /// Reads and checks, and changes nothing.
  void plan(const Project& project, const std::string& body, bool is_copy = false) {
    if (!directory_stands(project.path)) return;
    // Through a boundary, since an agent may have made either name a link to anywhere.
    const Boundary boundary(
        {.roots = {{RootKind::project, project.name, project.path, project.path, project.writable}}}, directories_,
        caller_);
    for (const char* name : {"AGENTS.md", "CLAUDE.md"}) {
      std::optional<NoteFile> file;
      std::optional<std::string> bytes;
      try {
        file = NoteFile{boundary.locate(name, Intent::write), body, std::nullopt, is_copy};
        if (file->location.status()) bytes = read_all(file->location.open_file().get());
      } catch (const Error& cause) {
        warn_(fmt::format("The note on context roots is not kept in {}: {}.", name, cause.what()));
        continue;
      }
      file->wanted = bytes_with_note(bytes, *file);
      if (seen_.insert(file->location.path()).second && file->wanted != bytes) files_.push_back(std::move(*file));
    }
  }

  /// An agent's damage to a copy must not hold up the user's change, so this only warns.
  void plan_copy(const Direction& direction, Project project, const std::string& body) {
    const Placement* place = direction.placement_of(project.id);
    if (place == nullptr || place->is_shared()) return;
    project.path = place->path;
    try {
      plan(project, body, true);
    } catch (const Error& cause) {
      warn_(fmt::format("The note on context roots is out of date in {}: {}.", direction.name, cause.what()));
    }
  }

  void apply(FileWriter& writer) const {
    for (const NoteFile& file : files_) {
      try {
        apply(file, writer);
      } catch (const Error& cause) {
        warn_(fmt::format("The note on context roots is out of date: {}. `banyan context add` writes it again.",
                          cause.what()));
      }
    }
  }

 private:
  void apply(const NoteFile& file, FileWriter& writer) const {
    if (!file.wanted) {
      writer.remove(file.location);
    } else if (!file.location.status()) {
      writer.write(file.location, *file.wanted, caller_.umask);
    } else {
      writer.transform(file.location,
                       [&](std::string_view bytes) { return bytes_with_note(std::string(bytes), file).value_or(""); });
    }
    if (file.is_copy) return;
    warn_(fmt::format("{} the note on context roots {} {}.", file.body.empty() ? "Removed" : "Wrote",
                      file.body.empty() ? "from" : "in", file.location.path().string()));
  }

  const Directories& directories_;
  const Caller& caller_;
  std::function<void(const std::string&)> warn_;
  std::set<fs::path> seen_;
  std::vector<NoteFile> files_;
};

}  // namespace

void ManagedNotes::give_to(const Direction& direction, const Caller& caller, const Warn& warn) {
  NoteUpdate update(directories_, caller, warn);
  for (const auto& [path, note] : notes_called_for(Workspaces(database_).list())) {
    update.plan_copy(direction, note.project, note.body);
  }
  update.apply(writer_);
}

std::function<void()> ManagedNotes::plan_change(const std::string& id, const std::optional<Workspace>& changed,
                                                const Caller& caller, const Warn& warn) {
  auto workspaces = Workspaces(database_).list();
  const auto before = notes_called_for(workspaces);
  const bool refreshes = std::erase_if(workspaces, [&](const Workspace& each) { return each.id == id; }) > 0 && changed;
  if (changed) workspaces.push_back(*changed);
  std::ranges::sort(workspaces, {}, &Workspace::name);
  const auto after = notes_called_for(workspaces);

  NoteUpdate update(directories_, caller, warn);
  const auto directions = Directions(database_).all();
  const auto plan = [&](const Project& project, const std::string& body) {
    update.plan(project, body);
    for (const Direction& direction : directions) {
      if (direction.state == DirectionState::ready) update.plan_copy(direction, project, body);
    }
  };
  // Other projects' files are not even opened: a note there may be a teammate's.
  for (const auto& [path, note] : after) {
    const bool same = before.contains(path) && before.at(path).body == note.body;
    if (!same || (refreshes && changed->primary().path == path)) plan(note.project, note.body);
  }
  for (const auto& [path, note] : before) {
    if (!after.contains(path)) plan(note.project, "");
  }
  return [this, update = std::move(update)] { update.apply(writer_); };
}

}  // namespace banyan
