#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <stop_token>

#include "agent/profile.h"
#include "chat/transcript.h"

namespace banyan {

/// Who decides what an agent may do during a turn.
struct PermissionPolicy {
  Approval approval = Approval::ask;
  bool attended = false;  // somebody will answer what `approval` does not cover; otherwise that is rejected
  std::vector<std::string> file_tools;  // those of Banyan's tools that run no program
};

enum class Decision { allow, allow_always, reject, allow_for_session };

/// The requests of a turn that were rejected because nobody could be asked.
struct Unasked {
  std::size_t count = 0;
  std::string_view approval = "edits";  // the `--approve` that would have granted them all
};

/// A chat's permission requests. Each waits for the first answer, whether from a terminal or from the inbox.
class Permissions {
 public:
  explicit Permissions(Transcript& transcript) : transcript_(transcript) {}

  /// Begins a turn.
  void set_policy(PermissionPolicy policy);
  Unasked unasked() const;

  /// The id of the chosen option; nothing if the request was withdrawn, or offers no option that fits the decision.
  std::optional<std::string> decide(const ToolCall& call, const std::vector<PermissionOption>& options,
                                    const std::stop_token& withdrawn);

  /// The `permission_request` events that have no answer yet.
  std::vector<Event> waiting() const;

  /// False if no such request waits.
  bool answer(const std::string& request, Decision decision);

 private:
  struct Waiting {
    Event request;
    std::optional<Decision> decision;
  };

  std::optional<Decision> wait_for_answer(const Event& request, const std::stop_token& withdrawn);

  Transcript& transcript_;
  mutable std::mutex mutex_;
  std::condition_variable_any answered_;
  PermissionPolicy policy_;
  Unasked unasked_;
  std::list<Waiting> waiting_;
};

}  // namespace banyan
