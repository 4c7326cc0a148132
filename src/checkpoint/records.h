#pragma once

#include <optional>

#include "checkpoint/checkpoints.h"

// The store's rows for checkpoints.
namespace banyan {

void insert_checkpoint(Database& database, const Checkpoint& checkpoint);
bool has_checkpoints(Database& database);
std::optional<Checkpoint> find_checkpoint(Database& database, const std::string& id);
std::vector<Checkpoint> list_checkpoints(Database& database, const CheckpointFilter& filter);
/// The newest first: all that hold a wanted root, and those stored before roots were indexed.
std::vector<Checkpoint> checkpoints_perhaps_holding(Database& database,
                                                    const std::function<bool(const fs::path&)>& wanted);
void for_each_checkpoint(Database& database, const std::function<void(Checkpoint)>& visit);
void relocate_checkpoints(Database& database, const fs::path& from, const fs::path& to);
void delete_checkpoints(Database& database, const std::vector<std::string>& ids);

}  // namespace banyan
