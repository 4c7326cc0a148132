#include "governance/archive_journal.h"

#include <fmt/format.h>

#include <mutex>

#include "governance/openspec_files.h"
#include "store/database.h"

namespace banyan {
namespace {

/// A spec's bytes; nothing where there is no file.
using SpecBytes = std::optional<std::string>;

SpecBytes bytes_before(const SpecUpdate& spec) { return spec.is_new ? SpecBytes() : spec.before; }
SpecBytes bytes_after(const SpecUpdate& spec) { return spec.after.empty() ? SpecBytes() : spec.after; }

Columns archive_columns(ArchivePlan& plan) {
  return {{"root", plan.owner.path},
          {"name", plan.owner.name},
          {"project", plan.owner.project_id},
          {"id", plan.id},
          {"destination", plan.destination}};
}

Columns archived_spec_columns(SpecUpdate& spec) {
  return {{"path", spec.path}, {"old", spec.before}, {"new", spec.after}, {"is_new", spec.is_new}};
}

class SpecWriter {
 public:
  SpecWriter(const OpenSpecFiles& files, FileWriter& writer, mode_t umask)
      : files_(files), writer_(writer), umask_(umask) {}

  /// False if the file is in neither state, and so is somebody's work.
  bool change(const std::string& path, const SpecBytes& from, const SpecBytes& to) {
    const Location file = files_.locate(path, Intent::write);
    drop_drafts(file, to.value_or(""));
    const SpecBytes present = files_.bytes(path);
    if (present != from && present != to) return false;
    bool fits = true;
    if (!to) {
      if (present) writer_.remove(files_.locate(path, Intent::rename));
      drop_empty_folders(fs::path(path).parent_path());
      return true;
    }
    if (!present) {
      writer_.write(file, *to, umask_);
    } else {
      const auto replace = [&](std::string_view bytes) {
        fits = bytes == *present;
        return fits ? *to : std::string(bytes);
      };
      writer_.transform(file, replace);
    }
    // Before the folder moves, or a power cut could keep the move and lose the spec.
    try_sync(files_.locate(fs::path(path).parent_path(), Intent::read).open_directory());
    return fits;
  }

 private:
  /// A kill can leave a draft of the content beside the file.
  void drop_drafts(const Location& file, std::string_view content) const {
    const Location folder = files_.locate(file.path().parent_path(), Intent::read);
    if (!folder.status()) return;
    const Fd directory = folder.open_directory();
    const std::string model = draft_name();
    for (const auto& [name, type] : list_entries(directory)) {
      if (type != FileType::file || name.size() != model.size() || !name.starts_with(".banyan-")) continue;
      if (content.starts_with(files_.bytes(folder.path() / name).value_or(""))) try_remove(directory, name, type);
    }
  }

  void drop_empty_folders(fs::path path) const {
    for (; path != "openspec/specs"; path = path.parent_path()) {
      const Location folder = files_.locate(path, Intent::rename);
      if (folder.status() && !try_remove(folder.open_parent(), folder.name(), FileType::directory)) return;
    }
  }

  const OpenSpecFiles& files_;
  FileWriter& writer_;
  mode_t umask_;
};

}  // namespace

void ArchiveJournal::carry_out(const ArchivePlan& plan, const Caller& caller) {
  const auto lock = archiving_.lock({plan.owner.path});
  database_.transaction([&] {
    forget(plan);
    database_.write("INSERT INTO archives", archive_columns, plan);
    for (const SpecUpdate& spec : plan.specs) {
      database_.write("INSERT INTO archive_specs", archived_spec_columns, spec, {{"root", plan.owner.path}});
    }
  });
  finish(plan, caller);
}

void ArchiveJournal::finish(const ArchivePlan& plan, const Caller& caller) {
  const Boundary boundary(Scope{{plan.owner}}, directories_, caller);
  const OpenSpecFiles files(boundary, plan.owner);
  const std::string source = fmt::format("{}/{}", changes_directory, plan.id);
  SpecWriter writer(files, writer_, caller.umask);
  try {
    if (!files.exists(plan.destination) || files.exists(source)) {
      for (const SpecUpdate& spec : plan.specs) {
        if (writer.change(spec.path, bytes_before(spec), bytes_after(spec))) continue;
        throw Error(ErrorKind::refused, fmt::format("{}:{} has changed meanwhile", plan.owner.name, spec.path));
      }
      writer_.move(files.locate(source, Intent::rename), files.locate(plan.destination, Intent::rename), caller.umask);
    }
  } catch (const std::exception& failure) {
    std::string stuck;
    for (const SpecUpdate& spec : plan.specs) {
      try {
        if (files.bytes(spec.path) == bytes_after(spec) || !files.exists(spec.path)) {
          writer.change(spec.path, bytes_after(spec), bytes_before(spec));
        }
      } catch (const std::exception& error) {
        stuck += fmt::format(" {} could not be put back: {}.", spec.path, error.what());
      }
    }
    forget(plan);
    throw Error(ErrorKind::failed, fmt::format("{}/{} was not archived: {}", plan.owner.name, plan.id, failure.what()),
                "Remove the cause and archive it again." + stuck);
  }
  // The folder has moved, so no failure from here on may take the specs back.
  try_sync(files.locate(archive_directory, Intent::read).open_directory());
  forget(plan);
}

void ArchiveJournal::forget(const ArchivePlan& plan) {
  database_.execute("DELETE FROM archives WHERE root = ?", {plan.owner.path});
}

std::vector<std::string> ArchiveJournal::recover(const Caller& caller) {
  std::vector<std::string> outcomes;
  for (const fs::path& root : database_.values<fs::path>("SELECT root FROM archives")) {
    const auto lock = archiving_.lock({root});
    auto interrupted = first_of(database_.select(archive_columns, "archives WHERE root = ?", {root}));
    if (!interrupted) continue;
    ArchivePlan& plan = *interrupted;
    plan.owner.spelling = root;
    plan.specs = database_.select(archived_spec_columns, "archive_specs WHERE root = ? ORDER BY rowid", {root});
    try {
      finish(plan, caller);
      outcomes.push_back(
          fmt::format("Archiving {}/{} was interrupted, and is now complete.", plan.owner.name, plan.id));
    } catch (const Error& error) {
      outcomes.push_back(fmt::format("After an interruption, {}. {}", error.what(), error.hint()));
    }
  }
  return outcomes;
}

}  // namespace banyan
