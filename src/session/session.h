#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <typeindex>

#include "session/session_scope.h"

namespace banyan {

/// Something that runs for a session, such as its agent or its background commands.
class SessionPart {
 public:
  virtual ~SessionPart() = default;

  /// While it is, the session stays in memory and the daemon stays up.
  virtual bool busy() const { return false; }

  /// It is busy with more than waiting for the user or serving, and so keeps a merge out.
  virtual bool edits() const { return busy(); }
  /// A client is there that could set it to work at any moment.
  virtual bool connected() const { return false; }

  /// Ends its processes and returns when they are gone. Other threads may still hold the part.
  virtual void stop() {}
};

/// A scope with what runs for it. `Sessions` keeps those in memory that are busy or leased.
class Session : public SessionScope, public std::enable_shared_from_this<Session> {
 public:
  explicit Session(SessionScope scope) : SessionScope(std::move(scope)) {}

  /// It is leased until the result and its copies have gone.
  std::shared_ptr<Session> lease();
  bool leased() const { return leases_ > 0; }

  /// The socket through which an agent reaches its tools, served from the first call until `stop`.
  fs::path tool_socket();

  /// The session's one part of this type, made as `Part(Session&)` on first use.
  template <class Part>
  std::shared_ptr<Part> part() {
    return std::static_pointer_cast<Part>(find_or_add(typeid(Part), [this] { return std::make_shared<Part>(*this); }));
  }

  /// The part of this type, if there is one.
  template <class Part>
  std::shared_ptr<Part> existing_part() {
    return std::static_pointer_cast<Part>(find_or_add(typeid(Part), nullptr));
  }

  bool busy() const;
  bool edits() const;
  bool connected() const;

  /// Stops and drops all parts, the newest first. The session can be used again afterwards.
  void stop();

 private:
  using Parts = std::vector<std::pair<std::type_index, std::shared_ptr<SessionPart>>>;

  std::shared_ptr<SessionPart> find_or_add(std::type_index type,
                                           const std::function<std::shared_ptr<SessionPart>()>& make);
  Parts parts() const;

  mutable std::recursive_mutex mutex_;
  Parts parts_;
  std::atomic<int> leases_ = 0;
};

}  // namespace banyan
