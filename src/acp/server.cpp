#include "acp/server.h"

#include <fmt/format.h>

#include "acp/editor_session.h"
#include "agent/acp_messages.h"
#include "base/text.h"
#include "base/thread.h"
#include "base/version.h"

namespace banyan {
namespace {

constexpr int editor_resource_not_found = -32002;

/// Editors show only the message.
RpcError error_for_editor(const std::string& method, const Error& error) {
  int code = error.kind() == ErrorKind::usage ? RpcError::invalid_params : RpcError::internal;
  const auto* own = dynamic_cast<const RpcError*>(&error);
  if (own != nullptr && own->code() < 0 && own->code() != RpcError::internal) code = own->code();
  const bool reopens = method == "session/load" || method == "session/resume";
  if (reopens && error.kind() == ErrorKind::not_found) code = editor_resource_not_found;
  return {code, error.hint().empty() ? error.what() : fmt::format("{}\n{}", error.what(), error.hint())};
}

class AcpServer {
 public:
  AcpServer(int in, int out, EditorSetup setup)
      : setup_(std::move(setup)),
        peer_(in, out,
              {.on_request = std::bind_front(&AcpServer::answer, this),
               .on_notification = std::bind_front(&AcpServer::on_notification, this),
               .on_answered = std::bind_front(&AcpServer::on_answered, this)}) {}

  void run() { peer_.serve(); }

 private:
  json::value answer(const std::string& method, const json::value& params, const std::stop_token& stop) try {
    if (method == "initialize") return initialize(params);
    if (method == "session/new" || method == "session/load" || method == "session/resume")
      return open(method, params, stop);
    if (method == "session/list") return list(params);
    if (method == "session/prompt")
      return json::object{{"stopReason", session(params)->prompt(array_at(params, "prompt"), stop)}};
    if (method == "session/set_config_option") {
      const auto chosen = session(params);
      chosen->select(string_at(params, "configId"), string_at(params, "value"), stop);
      return json::object{{"configOptions", chosen->options().at("configOptions")}};
    }
    if (method == "session/set_mode") {
      session(params)->select("mode", string_at(params, "modeId"), stop);
    } else if (method == "session/close") {
      session(params)->cancel();
      replace(string_at(params, "sessionId"), nullptr);
    } else {
      throw RpcError::no_method(method);
    }
    return json::object();
  } catch (const Error& error) {
    throw error_for_editor(method, error);
  }

  void on_notification(const std::string& method, const json::value& params) {
    if (method == "session/cancel") run_and_log_failure([&] { session(params)->cancel(); });
  }

  /// An editor drops the updates of a session whose id it has not been given yet.
  void on_answered(const std::string& method, const json::value& params, const json::value& result) {
    if (method != "session/new" && method != "session/load" && method != "session/resume") return;
    run_and_log_failure([&] { session(method == "session/new" ? result : params)->follow(); });
  }

  json::object initialize(const json::value& params) {
    editor_.shows_forms = member(member(member(params, "clientCapabilities"), "elicitation"), "form").is_object();
    json::object sessions;
    for (const char* capability : {"list", "resume", "close", "additionalDirectories"})
      sessions[capability].emplace_object();
    const json::object capabilities{{"loadSession", true},
                                    {"promptCapabilities", json::object{{"image", true}, {"embeddedContext", true}}},
                                    {"sessionCapabilities", sessions}};
    return {{"protocolVersion", acp_version},
            {"agentInfo", json::object{{"name", "banyan"}, {"title", "Banyan"}, {"version", version()}}},
            {"agentCapabilities", capabilities},
            {"authMethods", json::array()}};
  }

  json::object open(const std::string& method, const json::value& params, const std::stop_token& stop) {
    const std::string known = string_at(params, "sessionId");
    if (known.empty() != (method == "session/new"))
      throw RpcError(RpcError::invalid_params, known.empty() ? "sessionId is missing" : "a new session has no id yet");
    const auto opened = std::make_shared<EditorSession>(editor_, params, stop);
    if (!known.empty() && known != opened->id()) throw Error(ErrorKind::not_found, "give the session's whole id");
    replace(opened->id(), opened);
    if (method == "session/load") opened->replay();
    json::object result = opened->options();
    if (known.empty()) result["sessionId"] = opened->id();
    return result;
  }

  json::object list(const json::value& params) const {
    const std::string named = string_at(params, "cwd");
    const std::string cwd = named.empty() ? setup_.caller.cwd.string() : named;
    DaemonConnection daemon(caller_in_folder(setup_.caller, cwd), setup_.options, {});
    json::array sessions;
    for (const EditorChat& chat : daemon.result_of<EditorChats>("editor.chats").chats) {
      sessions.push_back(
          json::object{{"sessionId", chat.id}, {"cwd", cwd}, {"title", chat.title}, {"updatedAt", chat.used_at}});
    }
    return {{"sessions", std::move(sessions)}};
  }

  std::shared_ptr<EditorSession> session(const json::value& params) {
    const std::string id = string_at(params, "sessionId");
    const std::lock_guard lock(mutex_);
    const auto found = sessions_.find(id);
    if (found != sessions_.end() && found->second) return found->second;
    throw RpcError(editor_resource_not_found, fmt::format("no session \"{}\" is open", utf8_prefix(id, 100)));
  }

  void replace(const std::string& id, std::shared_ptr<EditorSession> next) {
    std::unique_lock lock(mutex_);
    sessions_[id].swap(next);
    lock.unlock();  // ending a session waits for its threads
  }

  EditorSetup setup_;
  Peer peer_;
  Editor editor_{peer_, setup_};
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<EditorSession>> sessions_;
};

}  // namespace

void serve_acp(int in, int out, EditorSetup setup) { AcpServer(in, out, std::move(setup)).run(); }

}  // namespace banyan
