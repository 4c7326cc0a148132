#pragma once

#include <deque>
#include <map>
#include <thread>

#include "acp/editor.h"
#include "acp/editor_paths.h"
#include "chat/event.h"
#include "daemon/connection.h"

namespace banyan {

/// Puts a chat's permission requests and questions to the editor, and its answers to the daemon. Each also waits in the
/// inbox, and is withdrawn from the editor once it is answered there.
class EditorRequests {
 public:
  EditorRequests(const Editor& editor, DaemonConnection& daemon, std::string session, const EditorPaths& paths)
      : editor_(editor), daemon_(daemon), session_(std::move(session)), paths_(paths) {}

  /// Takes all that wait now.
  void keep_posed(const std::deque<Event>& waiting);

 private:
  void ask_permission(const Event& request, const std::stop_token& withdrawn);
  void ask_question(const Event& question, const std::stop_token& withdrawn);
  void tell(const std::string& text, const std::string& hint);

  const Editor& editor_;
  DaemonConnection& daemon_;
  std::string session_;
  const EditorPaths& paths_;
  std::map<std::string, std::jthread> posed_;
};

}  // namespace banyan
