#include "network/session_network.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/shell.h"
#include "base/text.h"
#include "gate/proxy.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::size_t most_servers_of_session = 65'536;

std::string program_of(pid_t process) {
  std::error_code gone;
  const std::string name = fs::read_symlink(fmt::format("/proc/{}/exe", process), gone).filename();
  // The session chooses it, and the user reads it in the question.
  const bool plain = !name.empty() && name.size() <= 32 &&
                     lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos;
  return plain ? name : "a program";
}

std::string own_host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return lower_case(name.data());
}

Verdict go_to(std::vector<Address> addresses) { return {.kind = Verdict::Kind::go, .addresses = std::move(addresses)}; }

/// One destination, under each name that it has.
struct Destination {
  std::vector<HostPort> spellings;  // the last is its address, if it has one
  HostPort subject;                 // what the user is asked for, or told to allow
  AddressClass place = AddressClass::remote;
};

class Judge {
 public:
  Judge(const GateQuestion& question, const GateAsker& asker, Machine& machine, NetworkLog& log)
      : question_(question), asker_(asker), network_(asker.network), machine_(machine), log_(log) {}

  Verdict decide() {
    const auto host = canonical_host(question_.host);
    const auto address = Address::parse(question_.host);
    if (question_.kind == GateQuestion::Kind::listening) return admit_server({address.value(), question_.port});
    if (!host || (address && question_.kind == GateQuestion::Kind::lookup)) {
      record(Traffic::lookup, {printable(valid_utf8(question_.host))}, false, "not a host's name");
      return {};
    }
    if (question_.kind == GateQuestion::Kind::lookup) return look_up(*host);
    const auto name = address ? network_.names.standing_behind(*address) : host;
    if (question_.kind == GateQuestion::Kind::datagram) {
      record(Traffic::udp, {name.value_or(*host), question_.port}, false, "UDP stays inside a sandbox");
      return {};
    }
    return name ? connect_to_name(*name) : connect_to_address(address->destination());
  }

 private:
  bool is_proxied() const { return question_.kind == GateQuestion::Kind::proxied; }

  Verdict admit_server(const Endpoint& endpoint) {
    const SocketCookie present = endpoint.port != 0 ? listener_at(endpoint) : 0;
    if (present != 0 && !network_.has_server(present)) return {.error = EADDRINUSE};
    network_.add_server(question_.cookie);
    return go_to({});
  }

  /// The cheap ones first, so that the agent's own hosts wait for no tool.
  template <class Search>
  auto search_known(Search search, bool thorough = true) {
    auto found = search(network_.allowances.at_hand());
    if (!found && thorough) found = search(network_.allowances.looked_up(false));
    if (!found && thorough) found = search(network_.allowances.looked_up(true));
    return found;
  }

  static std::optional<std::string> proxy_in(const KnownHosts& known,
                                             const std::function<bool(const HostPort&)>& fits) {
    for (const std::string& text : known.proxies) {
      if (const auto url = proxy_url(text); url && fits(url->server)) return text;
    }
    return std::nullopt;
  }

  /// For a program that ignores the variables, where only the proxy can resolve names.
  std::optional<std::string> proxy_for(const HostPort& host) const {
    const Environment env = network_.session.caller().env;
    const auto variables = proxy_variables(env);
    if (variables.empty() || !proxy_url(variables.front().second) || bypasses_proxy(env, host)) return std::nullopt;
    return variables.front().second;
  }

  bool is_needless(const HostPort& host) const {
    return asker_.is_agent && network_.allowances.is_needless(host, question_.process);
  }

  /// No name is sent to a resolver before it is allowed, since a lookup can itself carry a secret.
  Verdict look_up(const std::string& asked) {
    const std::string bare = machine_.without_search_domain(asked);
    if (bare == local_host || bare == own_host_name())
      return go_to({Address::loopback(true), Address::loopback(false)});
    if (asked.ends_with(".arpa") || bare.ends_with(".invalid")) return {};
    const std::string subject = bare.find('.') != std::string::npos ? bare : asked;
    const bool needless = is_needless({subject});
    const auto answer = [&](const KnownHosts& known) -> std::optional<Verdict> {
      for (const std::string& name : {asked, bare}) {
        const auto is_it = [&](const HostPort& host) { return host.covers_host(name); };
        if (proxy_in(known, is_it)) return go_to({network_.names.stand_in_for(name)});
        if (std::ranges::any_of(known.hosts, is_it, &AllowedHost::host)) return resolve(name);
      }
      return std::nullopt;
    };
    if (const auto verdict = search_known(answer, !needless)) return *verdict;
    if (network_.allowances.has_once({subject}, question_.process)) return resolve(subject);
    if (needless || !network_.questions.can_ask({subject}))
      return refuse(Traffic::lookup, {subject}, {subject}, needless);
    // The question waits for the connection, since a resolver gives up within seconds.
    record(Traffic::lookup, {subject}, false, "answered with a stand-in, and not sent");
    return go_to({network_.names.stand_in_for(subject)});
  }

  Verdict resolve(const std::string& name) {
    const auto resolution = network_.names.resolve(name);
    if (!resolution.addresses.empty()) return go_to(resolution.addresses);
    if (proxy_for({name})) return go_to({network_.names.stand_in_for(name)});
    return {.error = resolution.temporary ? EAGAIN : ENOENT};
  }

  Verdict connect_to_name(const std::string& name) {
    const auto is_remote = [&](const Address& address) { return machine_.class_of(address) == AddressClass::remote; };
    const auto listed = name == local_host ? resolve_host(name) : machine_.addresses_of(name);
    if (!listed.empty() && std::ranges::none_of(listed, is_remote)) return connect_to_one_of(listed);
    const HostPort host{name, question_.port};
    if (const auto verdict = obstacle({.spellings = {host}, .subject = HostPort{name}})) return *verdict;
    if (is_proxied()) return pass({});
    if (!question_.can_wait) return {.kind = Verdict::Kind::later};

    const auto resolved = network_.names.resolve(name).addresses;
    std::vector<Address> remote;
    std::ranges::copy_if(resolved, std::back_inserter(remote), is_remote);
    if (!remote.empty()) return pass(remote);
    // Whoever owns the name chose this address, so it must be allowed in its own right.
    if (!resolved.empty()) return connect_to_one_of(resolved);
    const auto proxy = proxy_for(host);
    if (!proxy) return {.error = EHOSTUNREACH};
    Verdict verdict = pass({});
    verdict.name = name;
    verdict.proxy = *proxy;
    return verdict;
  }

  Verdict connect_to_one_of(const std::vector<Address>& addresses) {
    const auto served = std::ranges::find_if(
        addresses, [&](const Address& address) { return listener_at({address, question_.port}) != 0; });
    return connect_to_address(served != addresses.end() ? *served : addresses.front());
  }

  Verdict connect_to_address(const Address& address) {
    const int port = question_.port;
    if (port == dns_port && !is_proxied() && machine_.is_name_server(address)) return {.kind = Verdict::Kind::resolver};
    const Destination destination = destination_at(address);
    if (destination.place == AddressClass::local) {
      // The session's servers take connections only through loopback.
      const bool is_loopback = class_of(address, {}) == AddressClass::local;
      const Address inner = is_loopback ? address : Address::loopback(address.is_v4());
      const SocketCookie inner_server = listener_at({inner, port});
      if (network_.has_server(inner_server) || asker_.is_directions(inner_server, port)) return go_to({inner});
      // A program that waits for its server to start must not raise a question.
      const bool nobody = (is_loopback ? inner_server : listener_at({address, port})) == 0;
      if (nobody && !search_known(std::bind_front(&Judge::standing_in, this, destination), false)) {
        return {.error = ECONNREFUSED};
      }
    }
    if (const auto verdict = obstacle(destination)) return *verdict;
    const bool leaves_by_proxy = is_proxied() && destination.place == AddressClass::remote;
    return pass(leaves_by_proxy ? std::vector<Address>() : std::vector{address});
  }

  Destination destination_at(const Address& address) const {
    Destination destination;
    destination.place = machine_.class_of(address);
    const bool remote = destination.place == AddressClass::remote;
    auto names = remote ? network_.names.resolved_to(address) : std::vector<std::string>();
    std::ranges::move(machine_.names_of(address), std::back_inserter(names));
    names.push_back(canonical_host(address.text()).value());
    for (std::string& name : names) destination.spellings.push_back({std::move(name), question_.port});
    const bool named = destination.spellings.size() > 1 && destination.spellings.back().host != local_host;
    destination.subject = named ? destination.spellings.front() : destination.spellings.back();
    if (named && remote) destination.subject.port = 0;
    return destination;
  }

  /// Whether these settle it: as the user's proxy, or by allowing it.
  std::optional<Verdict> standing_in(const Destination& destination, const KnownHosts& known) {
    const auto is_it = [&](const HostPort& server) { return std::ranges::count(destination.spellings, server) > 0; };
    if (auto proxy = proxy_in(known, is_it)) return Verdict{.kind = Verdict::Kind::proxy, .proxy = std::move(*proxy)};
    for (const HostPort& spelling : destination.spellings) {
      // A name that the hosts file points at this machine does not open all its ports.
      const bool needs_port = destination.place != AddressClass::remote && &spelling != &destination.spellings.back() &&
                              spelling.port != 80 && spelling.port != 443;
      for (const AllowedHost& allowed : known.hosts) {
        if (!allowed.host.covers(spelling) || (needs_port && allowed.host.port == 0)) continue;
        allowed_ = {spelling, allowed.reason};
        return go_to({});
      }
    }
    return std::nullopt;
  }

  /// Nothing if the connection may be made.
  std::optional<Verdict> obstacle(const Destination& destination) {
    const HostPort& subject = destination.subject;
    const HostPort shown{subject.host, question_.port};
    const bool needless = is_needless(subject);
    const auto settles = std::bind_front(&Judge::standing_in, this, destination);
    if (auto verdict = search_known(settles, !needless)) {
      return verdict->kind == Verdict::Kind::go ? std::nullopt : std::move(verdict);
    }
    allowed_ = {shown, "allowed once"};
    if (network_.allowances.has_once(subject, question_.process)) return std::nullopt;
    // Libraries try a cloud's metadata service unasked, and it hands out keys.
    if (needless || destination.place == AddressClass::restricted || !network_.questions.can_ask(subject)) {
      return refuse(Traffic::tcp, shown, subject, needless);
    }
    if (!question_.can_wait) return Verdict{.kind = Verdict::Kind::later};

    const auto granted = [&] { return search_known(settles, false).has_value(); };
    const HostQuestion asked{.host = subject,
                             .title = fmt::format("Connect to {} ({})", shown.text(), program_of(question_.process)),
                             .has_workspace = !network_.session.record().workspace_id.empty()};
    ScopeExit given_up([&] { record(Traffic::tcp, shown, false, "the program ended before an answer came"); });
    const bool allowed = network_.questions.ask(asked, granted, asker_.check);
    given_up.dismiss();
    if (!allowed) return refuse(Traffic::tcp, shown, subject, false);
    if (!granted()) network_.allowances.grant_once(subject, question_.process);
    return std::nullopt;
  }

  Verdict pass(std::vector<Address> addresses) {
    record(Traffic::tcp, allowed_.host, true, allowed_.reason);
    return go_to(std::move(addresses));
  }

  Verdict refuse(Traffic traffic, const HostPort& shown, const HostPort& subject, bool needless) {
    const bool rejected = network_.questions.was_rejected(subject);
    record(traffic, shown, false, needless ? "the agent does without it" : rejected ? "you refused it" : "not allowed");
    if (needless) return {};
    const SessionScope& session = network_.session;
    const auto workspace = Workspaces(session.host().database).with_id(session.record().workspace_id);
    const std::string message = fmt::format(
        "The sandbox may not reach {}. The user can allow it with `banyan network allow {} {}`.", subject.text(),
        shell_word(subject.text()), workspace ? "-w " + shell_word(workspace->name) : "--global");
    if (!rejected) network_.questions.tell_refusal(message);
    return {.message = message};
  }

  void record(Traffic traffic, const HostPort& host, bool allowed, const std::string& reason) {
    const SessionRecord& session = network_.session.record();
    log_.add({session.id, session.workspace_id, traffic, host, allowed, reason});
  }

  const GateQuestion& question_;
  const GateAsker& asker_;
  SessionNetwork& network_;
  Machine& machine_;
  NetworkLog& log_;
  AllowedHost allowed_;
};

}  // namespace

void SessionNetwork::add_server(SocketCookie cookie) {
  const std::lock_guard lock(mutex_);
  if (servers_.size() >= most_servers_of_session) servers_.erase(servers_.begin());
  servers_.insert(cookie);
}

bool SessionNetwork::has_server(SocketCookie cookie) {
  const std::lock_guard lock(mutex_);
  return cookie != 0 && servers_.contains(cookie);
}

Verdict judge(const GateQuestion& question, const GateAsker& asker, Machine& machine, NetworkLog& log) {
  return Judge(question, asker, machine, log).decide();
}

}  // namespace banyan
