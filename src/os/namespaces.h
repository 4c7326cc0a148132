#pragma once

#include <functional>

namespace banyan {

/// Runs `first_process` in a child that has namespaces of its own for users, processes, mounts and IPC, and all
/// capabilities there. It keeps this user's ids, cannot be looked into, and dies with this process, which must have no
/// other thread. With `own_network` it has only a loopback.
/// Returns its exit status, once all that it has started has ended too. An exception leaves in either process.
int run_in_new_namespaces(bool own_network, const std::function<int()>& first_process);

}  // namespace banyan
