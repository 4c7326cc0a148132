#include "session/session.h"

#include <algorithm>

#include "base/ids.h"

namespace banyan {
namespace {

class ToolSocket : public SessionPart {
 public:
  // A directory of its own each time, so that a socket which is being closed cannot take its successor along.
  explicit ToolSocket(Session& session)
      : path(private_directory(session.host().directories.runtime / "sessions" / new_id('t')) / "socket"),
        server_(session.host().serve_tools(session.weak_from_this(), path)) {}

  void stop() override {
    server_->stop();
    std::error_code already_gone;
    fs::remove_all(path.parent_path(), already_gone);
  }

  const fs::path path;

 private:
  std::shared_ptr<SessionPart> server_;
};

}  // namespace

std::shared_ptr<Session> Session::lease() {
  ++leases_;
  return {this, [kept = shared_from_this()](Session*) { --kept->leases_; }};
}

fs::path Session::tool_socket() { return part<ToolSocket>()->path; }

std::shared_ptr<SessionPart> Session::find_or_add(std::type_index type,
                                                  const std::function<std::shared_ptr<SessionPart>()>& make) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(parts_, type, &Parts::value_type::first);
  if (found != parts_.end()) return found->second;
  if (!make) return nullptr;
  auto made = make();
  parts_.emplace_back(type, made);
  return made;
}

Session::Parts Session::parts() const {
  const std::lock_guard lock(mutex_);
  return parts_;
}

bool Session::edits() const {
  return std::ranges::any_of(parts(), [](const auto& part) { return part.second->edits(); });
}

bool Session::connected() const {
  return std::ranges::any_of(parts(), [](const auto& entry) { return entry.second->connected(); });
}

bool Session::busy() const {
  return std::ranges::any_of(parts(), [](const auto& entry) { return entry.second->busy(); });
}

void Session::stop() {
  // A part may add another while it stops.
  for (Parts stopping = parts(); !stopping.empty(); stopping = parts()) {
    for (auto entry = stopping.rbegin(); entry != stopping.rend(); ++entry) {
      entry->second->stop();
      const std::lock_guard lock(mutex_);
      std::erase(parts_, *entry);
    }
  }
}

}  // namespace banyan
