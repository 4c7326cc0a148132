#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/enums.h"
#include "base/time.h"

namespace banyan {

class Database;

BOOST_DEFINE_ENUM_CLASS(LinkKind, task, plan, proposal);

/// Ties a session to what it works from. It outlives both.
struct LineageLink {
  std::string subject;  // the id of a session, or of a direction for all its sessions
  LinkKind kind = LinkKind::plan;
  std::string reference;         // the id of the task, the plan or the proposal
  std::string title;             // may be empty
  std::string project_id;        // of a proposal's owner; else empty
  std::int64_t generation = -1;  // which use of a proposal's id; -1 if that was not recorded
  Timestamp created_at = 0;

  bool is_of_generation(std::int64_t wanted) const { return generation < 0 || generation == wanted; }
};

/// Recording the same link again changes nothing. `created_at` is ignored.
void record_lineage(Database& database, const LineageLink& link);

/// In the order of the subjects, and for each the newest first.
std::vector<LineageLink> links_of(Database& database, const std::vector<std::string>& subjects);

/// The oldest first.
std::vector<LineageLink> links_to(Database& database, LinkKind kind, const std::string& reference,
                                  const std::string& project_id = {});

}  // namespace banyan
