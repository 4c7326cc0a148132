#include "checkpoint/restore/database_plan.h"

#include "checkpoint/restore/files_in_use.h"

namespace banyan {

constexpr std::uint64_t largest_folded_database = 1'000'000'000;

std::string DatabasePlanner::database_of(const std::string& path) {
  std::string base = without_companion_suffix(path);
  const auto has_it = [&](const StoredEntry& top) { return draft_.trees.find(top, base).kind == EntryKind::file; };
  return base != path && (has_it(draft_.present) || has_it(draft_.targets.back())) ? base : path;
}

bool DatabasePlanner::follows_folded_log(const std::string& path) {
  const std::string database = database_of(path);
  if (const auto judged = folded_.find(database); judged != folded_.end()) return judged->second;
  const auto started = [&](const std::string& file) { return draft_.trees.find(draft_.starts.back(), file).version(); };
  const auto original = [&](const std::string& file) { return draft_.trees.find(draft_.present, file).version(); };
  const auto planned = [&](const std::string& file) {
    return draft_.steps.contains(file) ? draft_.steps.at(file).after : original(file);
  };
  const std::string log = database + "-wal";
  if (!started(log).exists() && !planned(log).exists()) return false;
  bool& folded = folded_[database];
  const auto data = [&](const auto& side) -> std::optional<ObjectId> {
    if (side(database).kind != EntryKind::file || side(database).size + side(log).size > largest_folded_database)
      return std::nullopt;
    return ObjectId::of(with_log_folded(draft_.content_of(side(database)),
                                        side(log).kind == EntryKind::file ? draft_.content_of(side(log)) : ""));
  };
  if (started(database) != planned(database) || started(log) != planned(log)) {
    if (const auto was = data(started); !was || was != data(planned)) return false;
  }
  const std::array files{database, log, database + "-shm"};
  for (const std::string& file : files) {
    if (!draft_.trees.find(draft_.targets.back(), file).version().is_covered() || !original(file).is_covered())
      return false;
  }
  for (const std::string& file : files) {
    const StoredEntry target = draft_.trees.find(draft_.targets.back(), file);
    draft_.steps.insert_or_assign(file, draft_.change(file, original(file), target.version(),
                                                      is_ignored(draft_.trees.find(draft_.present, file), target)));
    if (original(file) == target.version()) draft_.steps.erase(file);
  }
  return folded = true;
}

void DatabasePlanner::spare_files_in_use() {
  std::set<std::string> databases;
  for (const auto& [path, step] : draft_.steps) {
    if (step.before.kind == EntryKind::file || step.after.kind == EntryKind::file) databases.insert(database_of(path));
  }
  for (const std::string& database : databases) {
    std::vector<std::string> files{database};
    for (const std::string_view suffix : companion_suffixes) {
      const std::string companion = database + std::string(suffix);
      if (draft_.steps.contains(companion) || draft_.trees.find(draft_.present, companion).kind == EntryKind::file)
        files.push_back(companion);
    }
    std::string cause;
    for (const std::string& file : files) {
      const std::string subject = files.size() > 1 ? fs::path(file).filename().native() : "it";
      const bool is_later =
          !draft_.steps.contains(file) && !file.ends_with("-shm") &&
          draft_.trees.find(draft_.present, file).version() != draft_.trees.find(draft_.targets.back(), file).version();
      if (is_later) cause = fmt::format("it belongs with {}, which stays as it is", subject);
      if (is_being_written(draft_.root.path, file)) {
        cause = fmt::format("a process has {} open for writing", subject);
        break;
      }
    }
    for (const std::string& file : files) {
      if (!cause.empty() && draft_.steps.contains(file)) draft_.skip(file, SkipCause::in_use, cause);
    }
  }
}

}  // namespace banyan
