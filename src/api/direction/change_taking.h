#pragma once

#include "api/direction/direction_target.h"
#include "direction/merge/taken_changes.h"

namespace banyan {

/// `direction new --take-changes`.
class ChangeTaking {
 public:
  /// Copies the mainline's uncommitted work into the direction, which is still being opened.
  ChangeTaking(const DirectionTarget& target, std::function<void(const std::string&)> notice);
  /// Once the direction is ready. It is a turn, so an undo brings the work back. A failure is a warning.
  void clear_mainline() const;

 private:
  SessionScope mainline_;
  MergeHost host_;
  std::vector<TakenChanges> taken_;
};

}  // namespace banyan
