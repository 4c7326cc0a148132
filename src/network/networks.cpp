#include "network/networks.h"

#include <algorithm>

#include "base/ids.h"
#include "base/thread.h"
#include "direction/directions.h"
#include "os/background.h"
#include "os/socket.h"

namespace banyan {
namespace {

constexpr std::size_t most_gate_links = 1024;
/// Follows the secret in the ticket of an agent's own sandbox.
constexpr char agent_ticket_mark = '!';

}  // namespace

Networks::Networks(Database& database, const Directories& directories, std::function<void()> on_change)
    : socket_(directories.runtime / "network"), on_change_(std::move(on_change)), origins_(database), log_(database) {}

Networks::~Networks() {
  stopping_.raise();
  acceptor_ = {};
  run_and_log_failure([this] { tend({}); });
}

Networks::Entry Networks::entry_of(const SessionScope& session) {
  std::unique_lock lock(mutex_);
  if (const auto found = by_session_.find(session.id()); found != by_session_.end()) return found->second;
  lock.unlock();
  Entry entry;
  entry.network = std::make_shared<SessionNetwork>(session, registries_, origins_, on_change_);
  entry.secret = new_id('g') + new_id('g') + new_id('g');
  lock.lock();
  return by_session_.try_emplace(session.id(), std::move(entry)).first->second;
}

std::shared_ptr<SessionNetwork> Networks::of(const SessionScope& session) { return entry_of(session).network; }

std::vector<std::shared_ptr<SessionNetwork>> Networks::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<SessionNetwork>> networks;
  networks.reserve(by_session_.size());
  for (const auto& [id, entry] : by_session_) networks.push_back(entry.network);
  return networks;
}

GateTicket Networks::ticket(const SessionScope& session, bool under_landlock, bool for_agent) {
  const Entry entry = entry_of(session);
  origins_.open(session, under_landlock);
  const std::lock_guard lock(mutex_);
  if (!acceptor_.joinable()) {
    private_directory(socket_.parent_path());
    acceptor_ = start_thread([this, listener = listen_at(socket_)] { accept_links(listener); });
  }
  return {socket_, for_agent ? entry.secret + agent_ticket_mark : entry.secret, entry.network};
}

void Networks::tend(const std::set<std::string>& sessions) {
  std::unique_lock lock(mutex_);
  for (auto entry = by_session_.begin(); entry != by_session_.end();) {
    const bool unused = entry->second.network.use_count() == 1 && !sessions.contains(entry->first);
    if (unused) origins_.close(entry->first);
    entry = unused ? by_session_.erase(entry) : std::next(entry);
  }
  lock.unlock();
  log_.flush();
}

void Networks::accept_links(const Fd& listener) {
  std::list<Link> links;
  while (wait_readable({stopping_.fd(), listener.get()}, links.empty() ? -1 : 1000) != 0) {
    std::erase_if(links, [](const Link& link) { return link.ended.load(); });
    if (wait_readable({listener.get()}, 0) != 0) continue;
    const bool accepted = run_and_log_failure([&] {
      Fd socket = accept_from(listener);
      if (!socket || links.size() >= most_gate_links) return;
      Link& link = links.emplace_back();
      link.socket = std::move(socket);
      ScopeExit no_thread([&] { links.pop_back(); });
      link.thread = start_thread([this, &link] {
        const ScopeExit end([&] {
          hang_up(link.socket);
          link.ended = true;
        });
        serve(link.socket);
      });
      no_thread.dismiss();
    });
    if (!accepted) wait_readable({stopping_.fd()}, wait_check_ms);
  }
  for (const Link& link : links) hang_up(link.socket);
}

void Networks::serve(const Fd& link) {
  while (const auto line = receive_line(link)) {
    const std::string verdict = to_line(answer(question_from_line(*line), link));
    if (send(link.get(), verdict.data(), verdict.size(), MSG_NOSIGNAL) < 0) return;
  }
}

/// Only at the direction's own ports: another may be an agent's, through which that could be told what to do.
bool Networks::is_server_of_direction(const SessionScope& session, SocketCookie server, int port) const {
  const std::string& id = session.record().direction_id;
  const auto serves = [&](const auto& other) {
    return other->session.record().direction_id == id && other->has_server(server);
  };
  if (id.empty() || std::ranges::none_of(all(), serves)) return false;
  const auto direction = Directions(session.host().database).with_id(id);
  return direction && port >= direction->port && port < direction->port + ports_per_direction;
}

Verdict Networks::answer(const GateQuestion& question, const Fd& link) try {
  const bool is_agent = question.secret.ends_with(agent_ticket_mark);
  const std::string secret = question.secret.substr(0, question.secret.size() - (is_agent ? 1 : 0));
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(by_session_, secret, [](const auto& entry) { return entry.second.secret; });
  if (found == by_session_.end()) return verdict_without_daemon();
  const auto network = found->second.network;
  lock.unlock();
  const auto check = [&] {
    if (wait_readable({link.get()}, 0) == 0) throw Error(ErrorKind::cancelled, "the program has given up");
  };
  return judge(question,
               {*network, is_agent, check, std::bind_front(&Networks::is_server_of_direction, this, network->session)},
               machine_, log_);
} catch (const std::exception& failure) {
  return {.error = ENETDOWN, .message = std::string("The network is closed: ") + failure.what()};
}

void admit_agent(const SessionScope& session, const AgentHosts& hosts, SandboxPolicy& policy) {
  if (hosts.name.empty()) return;
  Networks& networks = session.host().networks;
  networks.of(session)->allowances.admit_agent(hosts);
  policy.gate = [&networks, session](bool under_landlock) { return networks.ticket(session, under_landlock, true); };
}

NetworkWatch::NetworkWatch(const SessionScope& session, Audience audience)
    : network_(session.host().networks.of(session)),
      attendance_(network_->questions.attend(gathering(std::move(audience)))) {}

Audience NetworkWatch::gathering(Audience audience) {
  audience.on_refused = [this, also = std::move(audience.on_refused)](const std::string& message) {
    if (also) also(message);
    const std::lock_guard lock(mutex_);
    refusals_.push_back(message);
  };
  return audience;
}

std::vector<std::string> NetworkWatch::refusals() const {
  const std::lock_guard lock(mutex_);
  return refusals_;
}

}  // namespace banyan
