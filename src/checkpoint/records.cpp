#include "checkpoint/records.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "checkpoint/packing.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::uint64_t checkpoint_format = 2;

void pack_git_directories(Packer& output, const Checkpoint& checkpoint) {
  output.number(checkpoint.git_trees.size());
  for (const auto& [path, tree] : checkpoint.git_trees) output.text(path.native()).text(tree);
  output.number(checkpoint.repositories.size());
  for (const auto& [name, place, git_dir, common_dir, private_dir, branch, guarded] : checkpoint.repositories) {
    output.text(name).text(place.native()).text(git_dir.native()).text(common_dir.native()).text(private_dir.native());
    output.text(branch).number(guarded ? 1 : 0);
  }
  for (const auto* names : {&checkpoint.others.wholly, &checkpoint.others.partly}) {
    output.number(names->size());
    for (const std::string& name : *names) output.text(name);
  }
}

void unpack_git_directories(Unpacker& input, Checkpoint& checkpoint) {
  for (auto trees = input.number(); trees > 0; --trees) {
    const fs::path path = input.text();
    checkpoint.git_trees[path] = input.text();
  }
  for (auto repositories = input.number(); repositories > 0; --repositories) {
    auto& [name, place, git_dir, common_dir, private_dir, branch, guarded] = checkpoint.repositories.emplace_back();
    name = input.text();
    for (fs::path* path : {&place, &git_dir, &common_dir, &private_dir}) *path = input.text();
    branch = input.text();
    guarded = input.number() != 0;
  }
  for (auto* names : {&checkpoint.others.wholly, &checkpoint.others.partly}) {
    for (auto count = input.number(); count > 0; --count) names->emplace(input.text());
  }
}

/// Follows a path that lay in a moved root, or in the repository around it, and is no longer there.
bool relocate_git_path(fs::path& path, fs::path from, fs::path to) {
  while (!is_within(path, from) && from.has_relative_path() && from.filename() == to.filename()) {
    from = from.parent_path();
    to = to.parent_path();
  }
  if (!is_within(path, from) || entry_exists(path)) return false;
  path = normal_path(to / path.lexically_relative(from));
  return true;
}

bool relocate_git_directories(Checkpoint& checkpoint, const fs::path& from, const fs::path& to) {
  bool moved = false;
  for (auto& [old_path, tree] : std::exchange(checkpoint.git_trees, {})) {
    fs::path path = old_path;
    moved |= relocate_git_path(path, from, to);
    checkpoint.git_trees[path] = std::move(tree);
  }
  for (auto* names : {&checkpoint.others.wholly, &checkpoint.others.partly}) {
    for (const std::string& name : std::exchange(*names, {})) {
      fs::path path = name;
      if (path.is_absolute()) relocate_git_path(path, from, to);
      names->insert(path);
    }
  }
  for (CapturedRepository& repository : checkpoint.repositories) {
    for (fs::path* path : {&repository.place, &repository.git_dir, &repository.common_dir}) {
      moved |= relocate_git_path(*path, from, to);
    }
  }
  return moved;
}

std::string pack_checkpoint_body(const Checkpoint& checkpoint) {
  Packer output(checkpoint.holds_all ? checkpoint_format : 1);
  if (checkpoint.holds_all) pack_git_directories(output, checkpoint);
  output.number(checkpoint.roots.size());
  for (const CapturedRoot& root : checkpoint.roots) {
    output.text(root.name).text(root.path.native()).text(root.tree).number(root.heads.size());
    for (const auto& [prefix, commit] : root.heads) output.text(prefix).text(commit);
  }
  for (const std::string& notice : checkpoint.notices) output.text(notice);
  return output.bytes();
}

void unpack_checkpoint_body(std::string_view body, Checkpoint& checkpoint) {
  Unpacker input(body, checkpoint_format);
  checkpoint.holds_all = input.version() > 1;
  if (checkpoint.holds_all) unpack_git_directories(input, checkpoint);
  for (auto roots = input.number(); roots > 0; --roots) {
    CapturedRoot& root = checkpoint.roots.emplace_back();
    root.name = input.text();
    root.path = input.text();
    root.tree = input.text();
    for (auto heads = input.number(); heads > 0; --heads) {
      const std::string prefix(input.text());
      root.heads[prefix] = input.text();
    }
  }
  while (!input.done()) checkpoint.notices.emplace_back(input.text());
}

/// The column by which checkpoints of the same roots are found. It is empty in those of an older Banyan.
std::string root_paths_of(const Checkpoint& checkpoint) {
  std::string paths;
  for (const CapturedRoot& root : checkpoint.roots) paths.append(root.path.native()) += '\0';
  return paths;
}

Columns checkpoint_columns(Checkpoint& checkpoint) {
  CheckpointOrigin& origin = checkpoint.origin;
  Column body("body", pack_checkpoint_body(checkpoint));
  body.set = [&](SqlValue stored) { unpack_checkpoint_body(std::move(stored).as<std::string>(), checkpoint); };
  return {{"id", checkpoint.id},
          {"created_at", checkpoint.created_at},
          {"workspace", origin.workspace},
          {"session", origin.session},
          {"reason", origin.reason, &CheckpointReason::words, CheckpointReason::named},
          {"label", origin.label},
          body};
}

}  // namespace

void insert_checkpoint(Database& database, const Checkpoint& checkpoint) {
  database.write("INSERT INTO checkpoints", checkpoint_columns, checkpoint, {{"roots", root_paths_of(checkpoint)}});
}

bool has_checkpoints(Database& database) { return !database.query("SELECT 1 FROM checkpoints LIMIT 1").empty(); }

std::optional<Checkpoint> find_checkpoint(Database& database, const std::string& id) {
  return first_of(database.select(checkpoint_columns, "checkpoints WHERE id = ?", {id}));
}

std::vector<Checkpoint> list_checkpoints(Database& database, const CheckpointFilter& filter) {
  // Spelled out, since a condition that may match all cannot use the index.
  const std::string of_session = filter.session.empty() ? "" : " AND session = ?2";
  return database.select(
      checkpoint_columns, "checkpoints WHERE ?1 IN ('', workspace)" + of_session + " ORDER BY seq DESC LIMIT ?3",
      {filter.workspace, filter.session, filter.limit > 0 ? static_cast<std::int64_t>(filter.limit) : -1});
}

std::vector<Checkpoint> checkpoints_perhaps_holding(Database& database,
                                                    const std::function<bool(const fs::path&)>& wanted) {
  std::vector<SqlValue> groups{std::string()};
  std::string places = "?";
  for (std::string paths;
       !(paths = database.value("SELECT min(roots) FROM checkpoints WHERE roots > ?", {paths})).empty();) {
    if (std::ranges::none_of(split(paths, '\0'), [&](std::string_view path) { return wanted(path); })) continue;
    groups.emplace_back(paths);
    places += ", ?";
  }
  return database.select(
      checkpoint_columns,
      "checkpoints INDEXED BY checkpoints_by_roots WHERE roots IN (" + places + ") ORDER BY seq DESC", groups);
}

void for_each_checkpoint(Database& database, const std::function<void(Checkpoint)>& visit) {
  for (const std::string& id : database.values("SELECT id FROM checkpoints ORDER BY seq DESC")) {
    if (auto checkpoint = find_checkpoint(database, id)) visit(std::move(*checkpoint));
  }
}

void relocate_checkpoints(Database& database, const fs::path& from, const fs::path& to) {
  std::vector<Checkpoint> moved;
  for_each_checkpoint(database, [&](Checkpoint checkpoint) {
    const auto root = std::ranges::find(checkpoint.roots, from, &CapturedRoot::path);
    if (checkpoint.root_at(to) != nullptr) return;
    // A direction's checkpoint has the git directory of a root that it does not hold.
    if (!relocate_git_directories(checkpoint, from, to) && root == checkpoint.roots.end()) return;
    if (root != checkpoint.roots.end()) root->path = to;
    moved.push_back(std::move(checkpoint));
  });
  database.transaction([&] {
    for (const Checkpoint& each : moved) {
      database.execute("UPDATE checkpoints SET body = ?, roots = ? WHERE id = ?",
                       {pack_checkpoint_body(each), root_paths_of(each), each.id});
    }
  });
}

void delete_checkpoints(Database& database, const std::vector<std::string>& ids) {
  database.transaction([&] {
    for (const std::string& id : ids) database.execute("DELETE FROM checkpoints WHERE id = ?", {id});
  });
}

}  // namespace banyan
