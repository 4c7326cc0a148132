#pragma once

#include "os/fd.h"

// The seccomp filters that keep a process, and all that it starts, from using the network by itself.
namespace banyan {

/// The last 64 of every 1,024 descriptors. A filter sees no more of a descriptor than its number, so UDP sockets are
/// given these, and sending and receiving on all others costs nothing.
inline constexpr int datagram_number_bits = 0x3c0;
inline constexpr int descriptor_block = 0x400;

/// Leaves only Unix sockets.
void install_offline_filter();

/// Returns the descriptor at which the calls that need the gate arrive.
/// With `stay_readable`, a process cannot hide its memory, which without a user namespace would shut the gate out too.
Fd install_gate_filter(bool stay_readable);

}  // namespace banyan
