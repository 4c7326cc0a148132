#pragma once

#include "gate/ticket.h"
#include "os/fd.h"

// A gate stands outside one sandbox and makes its network calls for it, as far as the daemon allows.
namespace banyan {

/// The two ends of a gate, made before the fork that parts them.
class GateEnds {
 public:
  GateEnds();

  /// In the process that is about to be confined: from here on its network calls, and those of all that it starts, go
  /// to the gate. `stay_readable` is as for `install_gate_filter`.
  void enter(bool stay_readable);

  /// In the process that stays outside, with all signals blocked: serves those calls on threads of its own, until the
  /// process ends. Without a user namespace it must be an ancestor of the other, or Yama hides that one's memory.
  void keep(GateTicket ticket);

 private:
  Fd inner_;
  Fd outer_;
};

/// Starts a gate in a child, and from here on sends it the network calls of this process and of all that it starts.
/// The process must have one thread, and is to confine the others in a user namespace.
void go_behind_gate(GateTicket ticket);

/// Throws, with the cause and the fix, if the system does not let a gate work.
void require_gate_support();

}  // namespace banyan
