#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "api/arguments.h"
#include "api/call.h"
#include "api/services.h"
#include "base/mapped.h"
#include "session/record.h"

namespace banyan {

class Boundary;
class Session;
class SessionScope;
struct Scope;
struct Workspace;

/// The way back to whoever made a request.
class Client {
 public:
  virtual ~Client() = default;

  /// For stderr.
  virtual void notice(const std::string& text) = 0;
  /// For stdout, ahead of the reply: a result that is too large to hold. Blocks while the client is not reading.
  virtual void output(std::string_view text) = 0;
  /// Progress for a client that expects it. Blocks while the client is not reading.
  virtual void event(json::value event) = 0;
  /// Shows the text and returns the line that the person types; nothing at the end of the input.
  virtual std::optional<std::string> ask(const std::string& text, const std::stop_token& stop) = 0;
  /// Keeps something alive until the client disconnects.
  virtual void hold(std::shared_ptr<void> resource) = 0;
};

inline bool is_yes(std::string_view answer) { return answer == "y" || answer == "Y" || answer == "yes"; }

/// What a handler is given.
class Request {
 public:
  /// `bound` is the session whose socket the call came through, if it did.
  Request(Services& services, Client& client, Call call, std::shared_ptr<Session> bound, std::stop_token stop);

  /// Checks the arguments and the caller's right, and runs the operation.
  Reply dispatch();

  /// For code that serves many operations, such as with `ScopeArguments`. What this one does not take is absent.
  template <class Arguments>
  Arguments arguments() const {
    return arguments_from<Arguments>(call_.arguments);
  }

  Services& services() const { return services_; }
  Client& client() const { return client_; }
  const Caller& caller() const { return call_.caller; }
  const GlobalOptions& options() const { return call_.options; }
  bool interactive() const { return call_.interactive; }
  /// Whether the call came through a session's socket.
  bool bound() const { return bound_ != nullptr; }
  const std::stop_token& stop() const { return stop_; }

  /// Tells the caller something beside the result: on stderr, or at the end of a tool's result.
  void notice(const std::string& text);
  /// A notice without which the result would be misread, so it goes before a tool's.
  void preface(const std::string& text);
  /// `notice`, for lower layers.
  std::function<void(const std::string&)> notifier() { return std::bind_front(&Request::notice, this); }

  /// What the person types, trimmed; empty if nobody is there.
  std::string ask(const std::string& question);

  /// Returns if the person agrees or gave --yes, and throws otherwise.
  void confirm(const std::string& question);

  /// The saved workspace that `-w` or `-s` names, else the one that holds the caller's directory.
  Workspace workspace();

  /// The session that the socket or `-s` names, else an unsaved one under `-w` and the `ScopeArguments`.
  /// Throws if it is stale.
  std::shared_ptr<Session> session(SessionKind kind_if_new = SessionKind::tool);
  const Scope& scope();

  /// What `session` may touch. If a model reads the reply, that is without the hidden files.
  const Boundary& boundary();

  /// `session`, stored.
  std::shared_ptr<Session> saved_session(SessionKind kind_if_new = SessionKind::tool);

  /// The session that the socket or `-s` names, stale or not, if any.
  std::shared_ptr<Session> named_session();
  /// `named_session`, throwing if there is none.
  std::shared_ptr<Session> required_session();

 private:
  Reply call_writing_tool(const Operation& tool);

  Services& services_;
  Client& client_;
  Call call_;
  std::shared_ptr<Session> bound_;
  std::stop_token stop_;
  std::shared_ptr<Session> session_;
  std::shared_ptr<const Boundary> boundary_;
  std::string tool_preface_;
  std::string tool_notices_;
};

}  // namespace banyan
