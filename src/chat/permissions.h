#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <set>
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

/// What the user says to something that waits.
struct Answer {
  Decision decision = Decision::reject;
  std::string option;               // the id of one of the request's own, which then decides
  std::string reason;               // for a rejection
  std::vector<std::string> values;  // FIELD=VALUE, for a question
  bool go_on = false;               // for a submission: prompt a chat that rests
};

/// Throws with the list of them if there is none.
const PermissionOption& named_option(const std::vector<PermissionOption>& options, const std::string& id);

/// The requests of a turn that were rejected because nobody could be asked.
struct Unasked {
  std::size_t count = 0;
  std::string_view approval = "edits";  // the `--approve` that would have granted them all
};

/// A chat's permission requests and questions. Each waits for the first answer, whether from a terminal or the inbox.
class Permissions {
 public:
  explicit Permissions(Transcript& transcript) : transcript_(transcript) {}

  /// Begins a turn.
  void set_policy(PermissionPolicy policy);
  PermissionPolicy policy() const;
  Unasked unasked() const;

  /// The reply has no option if the request was withdrawn, or offers none that says just what was decided.
  PermissionReply decide(const ToolCall& call, const std::vector<PermissionOption>& options,
                         const std::stop_token& withdrawn);
  /// No approval level answers a question. With nobody to ask it is declined.
  QuestionReply ask(const std::string& call_id, const std::string& text, const std::vector<QuestionField>& fields,
                    const std::stop_token& withdrawn);

  /// The `permission_request` and `question` events that have no answer yet.
  std::vector<Event> waiting() const;

  /// False if no such request waits. Throws, and leaves it waiting, if the answer does not fit it.
  bool answer(const std::string& request, const Answer& answer);

 private:
  struct Waiting {
    Event request;
    std::optional<Answer> answer;
  };

  std::optional<Answer> wait_for_answer(const Event& request, const std::stop_token& withdrawn);
  bool is_remembered(const ToolCall& call) const;

  Transcript& transcript_;
  mutable std::mutex mutex_;
  std::condition_variable_any answered_;
  PermissionPolicy policy_;
  Unasked unasked_;
  std::list<Waiting> waiting_;
  std::set<std::string> remembered_commands_;
};

}  // namespace banyan
