#pragma once

#include "gate/daemon_link.h"
#include "gate/host.h"
#include "os/caller.h"

// The user's own proxy. No confined program talks to it: it would reach any host.
namespace banyan {

/// A proxy as variables and tools name it, with or without a scheme. Nothing unless it speaks HTTP or SOCKS 5.
std::optional<Url> proxy_url(std::string_view text);

/// Those of `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `FTP_PROXY` that are set, in that order and in either case.
std::vector<std::pair<std::string, std::string>> proxy_variables(const Environment& env);

/// Takes the credentials out of those variables, and has them name the gate's kind of proxy at the same address.
/// Returns a warning for each that it has to remove.
std::vector<std::string> disarm_proxy_variables(Environment& env);

/// Whether `NO_PROXY` names the host.
bool bypasses_proxy(const Environment& env, const HostPort& server);

/// A connection to the server through the proxy. Fails as `fail_call` does.
Fd tunnel_through(const Url& proxy, const HostPort& server, const WaitCheck& check);

/// Serves one request of a program that believes it has connected to the proxy.
void stand_in_for_proxy(const Fd& program, const Url& proxy, pid_t process, DaemonLink& daemon, const WaitCheck& check);

/// What the machine's resolver gives for a name, best first. `temporary` is set if it may do better later.
std::vector<Address> resolve_host(const std::string& host, bool* temporary = nullptr);

}  // namespace banyan
