#pragma once

#include "os/files.h"

#include <set>

// Unix sockets are addressed through a handle on their directory, since a socket's own path is limited to 107 bytes.
namespace banyan {

/// Replaces any socket that is already there.
Fd listen_at(const fs::path& path);

/// No descriptor if nobody listens there.
Fd connect_to(const fs::path& path);

/// TCP, at any free port if `port` is 0.
Fd listen_on_loopback(int port);
int port_of(const Fd& listener);
/// The TCP ports at which some process of this machine listens.
std::set<int> listening_ports();

/// No descriptor if the connection was lost meanwhile, or comes to a Unix socket from another user.
Fd accept_from(const Fd& listener);

std::pair<Fd, Fd> socket_pair();

void send_descriptor(const Fd& channel, const Fd& file);
/// No descriptor if the other end has hung up.
Fd receive_descriptor(const Fd& channel);

/// Whether the process that connected to a Unix socket runs under Landlock, which on older kernels hides no socket.
bool comes_from_sandbox(const Fd& connection);

}  // namespace banyan
