#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <typeindex>

#include "git/git.h"
#include "sandbox/sandbox.h"
#include "scope/location.h"
#include "session/record.h"

namespace banyan {

class Checkpoints;
class Database;
class FileTables;
class Session;
class StatusCache;
class TurnLog;
struct FileTree;

/// Something that runs for a session, such as its agent or its background commands.
class SessionPart {
 public:
  virtual ~SessionPart() = default;

  /// While it is, the session stays in memory and the daemon stays up.
  virtual bool busy() const { return false; }

  /// Ends its processes and returns when they are gone. Other threads may still hold the part.
  virtual void stop() {}
};

/// What sessions need from the daemon around them.
struct SessionHost {
  Database& database;
  Directories directories;
  FileTables& tables;
  StatusCache& statuses;
  Checkpoints& checkpoints;
  TurnLog& turns;
  /// Starts serving the agent's tools at a socket, until the part stops.
  std::function<std::shared_ptr<SessionPart>(std::weak_ptr<Session>, const fs::path& socket)> serve_tools;
};

/// A session in the daemon's memory. A one-off command works in one that is never stored.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(SessionHost& host, SessionRecord record, Caller caller);

  const SessionRecord& record() const { return record_; }
  const std::string& id() const { return record_.id; }
  const Scope& scope() const { return record_.scope; }
  SessionHost& host() const { return host_; }

  /// The latest person's client to use the session. An agent's calls run as that one.
  Caller caller() const;
  void set_caller(Caller caller);

  /// Throws, with the cause and the remedy, if a root has gone stale.
  void require_fresh() const;

  /// What Banyan's own tools may touch for it.
  Boundary boundary() const { return {scope(), host_.directories, caller()}; }

  /// Read anew on each call.
  Settings settings() const;
  SandboxPolicy sandbox_policy() const;
  /// Sandboxed git in a directory of the scope. Throws as `tree_for_git` does.
  Git git(const fs::path& directory) const;
  /// The files of the root that holds the directory, if they can be listed. Throws if git would hang there.
  std::optional<FileTree> tree_for_git(const fs::path& directory) const;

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

  /// True only the first time for a notice, so that it is not repeated at every turn.
  bool first_mention(const std::string& notice);

  bool busy() const;

  /// Stops and drops all parts, the newest first. The session can be used again afterwards.
  void stop();

 private:
  using Parts = std::vector<std::pair<std::type_index, std::shared_ptr<SessionPart>>>;

  std::shared_ptr<SessionPart> find_or_add(std::type_index type,
                                           const std::function<std::shared_ptr<SessionPart>()>& make);
  Parts parts() const;

  SessionHost& host_;
  const SessionRecord record_;
  mutable std::recursive_mutex mutex_;
  Caller caller_;
  Parts parts_;
  std::set<std::string> mentioned_;
};

}  // namespace banyan
