#pragma once

#include "gate/trapped_call.h"

namespace banyan {

/// A `connect` on a socket that leads to no network.
///
/// Another thread can put a TCP socket under the same number before the kernel carries the call out. So it is left to
/// the kernel only where Landlock forbids the process all TCP connections. Elsewhere the gate makes it, on its own copy
/// of the socket and with the path as the process sees it.
CallResult connect_locally(TrappedCall& call, const Fd& socket, SocketAddress address);

}  // namespace banyan
