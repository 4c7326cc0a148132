#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

#include "base/scope_exit.h"
#include "base/time.h"
#include "gate/host.h"
#include "gate/sockets.h"

namespace banyan {

/// Whether a session may reach a host.
struct HostQuestion {
  std::string id;
  HostPort host;      // what an answer allows
  std::string title;  // with the program and the port
  bool has_workspace = false;
  Timestamp since = 0;
};

/// Somebody who follows a session for a while. Any of the functions may be empty.
struct Audience {
  bool answers = false;
  std::function<void(const HostQuestion&)> on_asked;
  std::function<void(const HostQuestion&, std::optional<bool> allowed)> on_settled;  // nothing if it was withdrawn
  std::function<void(const std::string& message)> on_refused;                        // once for each message
};

/// A session's open questions. All connections to one host wait for one, and the first answer holds.
class Questions {
 public:
  /// `on_change` is called whenever one opens or closes.
  explicit Questions(std::function<void()> on_change) : on_change_(std::move(on_change)) {}

  [[nodiscard]] ScopeExit attend(Audience audience);

  /// False with nobody to answer, with too many questions open, and once those present have said no to the host.
  bool can_ask(const HostPort& host) const;
  bool was_rejected(const HostPort& host) const;

  /// Waits for the answer, or until `granted` says that it is needless.
  bool ask(HostQuestion question, const std::function<bool()>& granted, const WaitCheck& check);

  void tell_refusal(const std::string& message);

  std::vector<HostQuestion> waiting() const;
  /// Returns them once their ids are other than these, or at a stop.
  std::vector<HostQuestion> wait_for_change(const std::vector<std::string>& ids, const std::stop_token& stop) const;

  /// False if no such question waits.
  bool answer(const std::string& id, bool allow);

 private:
  struct Open {
    HostQuestion question;
    std::optional<bool> allowed;
    int waiters = 0;
  };
  struct Follower {
    Audience audience;
    std::set<std::string> told;
  };

  bool has_answerer() const;
  void close(const std::shared_ptr<Open>& open, std::optional<bool> allowed);

  std::function<void()> on_change_;
  mutable std::recursive_mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::list<Follower> followers_;
  std::vector<std::shared_ptr<Open>> open_;
  std::set<HostPort> rejected_;
};

}  // namespace banyan
