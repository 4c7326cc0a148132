#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "contents/linked_packs.h"
#include "contents/object_catalog.h"

namespace banyan {

/// The packs of the repositories that one batch was offered. Each is linked when it first has something that is needed.
class OfferedPacks {
 public:
  explicit OfferedPacks(LinkedPacks& linked) : linked_(linked) {}

  void offer(const fs::path& common_dir);

  /// Whether an index lists it, which proves nothing.
  bool may_have(const ObjectId& id);

  /// An entry of a linked pack that was just seen to hold exactly this content.
  std::optional<ObjectPlace> find(const ObjectId& id, std::string_view content);

  std::vector<std::string> notices() const;

 private:
  struct Candidate;

  std::vector<std::shared_ptr<Candidate>> candidates();
  LinkedPackPtr link(Candidate& candidate);

  LinkedPacks& linked_;
  mutable std::mutex mutex_;
  std::set<fs::path> offered_;
  std::vector<fs::path> unopened_;
  std::vector<std::shared_ptr<Candidate>> candidates_;
  std::set<std::string> notices_;
};

}  // namespace banyan
