#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "git/refs.h"

namespace banyan {

/// What a stack of reftables holds. HEAD is among the refs.
struct ReftableContents {
  Refs refs;
  std::vector<std::string> stash_log;                                // as the lines of `logs/refs/stash` would be
  std::map<std::string, std::string> peeled;                         // what annotated tags lead to, by their ids
  std::map<std::string, std::map<std::uint64_t, std::string>> logs;  // such lines, by ref and by update
  std::uint64_t last_update = 0;
};

/// Takes the tables' bytes in the order of `tables.list`. Throws if one is damaged.
ReftableContents parse_reftables(const std::vector<std::string>& tables);

/// As the lines of the log's file would be.
std::string log_in_reftable(const ReftableContents& stack, const std::string& name);

/// Adds to `table`, which will follow `stack`, what gives a ref this log.
void set_log_in_reftable(ReftableContents& table, const ReftableContents& stack, const std::string& name,
                         std::string_view text);

/// One table, for the updates from `first_update` on. An empty value or line deletes what an earlier table holds.
std::string format_reftable(const ReftableContents& contents, std::uint64_t first_update, std::size_t id_size);

}  // namespace banyan
