#include "mcp/server.h"

#include <algorithm>
#include <array>

#include "api/tools/tool_session.h"
#include "base/pause.h"
#include "base/thread.h"
#include "base/version.h"
#include "rpc/peer.h"

namespace banyan {
namespace {

// From 2026-07-28 there is no handshake: each request names its version.
constexpr std::string_view stateless_version = "2026-07-28";
constexpr std::array<std::string_view, 2> handshake_versions{"2025-11-25", "2025-06-18"};
constexpr std::string_view meta_version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view meta_capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr int unsupported_version = -32022;
constexpr std::chrono::seconds progress_interval{2};

json::array supported_versions() { return {stateless_version, handshake_versions[0], handshake_versions[1]}; }

bool has_handshake(std::string_view protocol) {
  return std::ranges::find(handshake_versions, protocol) != handshake_versions.end();
}

/// Either field marks a request as stateless, so that one that lacks the other is refused.
bool is_stateless(const json::value& meta) {
  if (has_handshake(string_at(meta, meta_version_key))) return false;
  return !member(meta, meta_version_key).is_null() || !member(meta, meta_capabilities_key).is_null();
}

void require_stateless_fields(const json::value& meta) {
  const std::string protocol = string_at(meta, meta_version_key);
  if (!protocol.empty() && protocol != stateless_version && !has_handshake(protocol)) {
    throw RpcError(unsupported_version, "unsupported protocol version",
                   json::object{{"requested", protocol}, {"supported", supported_versions()}});
  }
  if (protocol.empty() || !member(meta, meta_capabilities_key).is_object()) {
    throw RpcError(RpcError::invalid_params, "_meta must give the protocol version and the client's capabilities");
  }
}

json::object server_info() { return {{"name", "banyan"}, {"version", version()}}; }

json::object annotations_for(Effect effect) {
  json::object hints{{"readOnlyHint", effect == Effect::reads}, {"openWorldHint", effect == Effect::executes}};
  if (effect != Effect::reads) hints["destructiveHint"] = effect != Effect::records;
  return hints;
}

json::object tool_result(const std::string& text, bool failed) {
  json::array content;
  content.push_back(json::object{{"type", "text"}, {"text", text}});
  return {{"content", std::move(content)}, {"isError", failed}};
}

class McpServer {
 public:
  // Lingering lets `echo REQUEST | banyan mcp` have its answer.
  McpServer(int in, int out, DaemonConnection& daemon, std::string instructions)
      : daemon_(daemon),
        instructions_(std::move(instructions)),
        peer_(in, out,
              {.on_request = std::bind_front(&McpServer::answer, this),
               .dialect = Peer::Dialect::mcp,
               .linger = std::chrono::seconds(5)}) {}

  void run() { peer_.serve(); }

 private:
  json::value answer(const std::string& method, const json::value& params, const std::stop_token& stop) {
    if (!params.is_object() && !params.is_null()) throw RpcError(RpcError::invalid_params, "params must be an object");
    if (method == "initialize") return initialize(params);
    const json::value& meta = member(params, "_meta");
    if (method != "server/discover" && !is_stateless(meta)) {
      return method == "ping" ? json::object() : serve(method, params, stop);
    }

    require_stateless_fields(meta);
    json::object result = method == "server/discover" ? discover() : serve(method, params, stop);
    result["resultType"] = "complete";
    result["_meta"] = json::object{{"io.modelcontextprotocol/serverInfo", server_info()}};
    if (method != "tools/call") {
      // Never from a cache: the instructions name one session's roots.
      result["ttlMs"] = 0;
      result["cacheScope"] = "private";
    }
    return result;
  }

  json::object introduction() const {
    return {{"capabilities", json::object{{"tools", json::object()}}}, {"instructions", instructions_}};
  }

  json::object initialize(const json::value& params) const {
    const std::string wanted = string_at(params, "protocolVersion");
    json::object result = introduction();
    result["protocolVersion"] = has_handshake(wanted) ? std::string_view(wanted) : handshake_versions.front();
    result["serverInfo"] = server_info();
    return result;
  }

  json::object discover() const {
    json::object result = introduction();
    result["supportedVersions"] = supported_versions();
    return result;
  }

  json::object serve(const std::string& method, const json::value& params, const std::stop_token& stop) {
    if (method == "tools/list") return list_tools(params);
    if (method == "tools/call") return call_tool(params, stop);
    throw RpcError::no_method(method);
  }

  json::object list_tools(const json::value& params) {
    // An empty one is how a client without optional strings asks for the first page.
    if (const json::value& cursor = member(params, "cursor"); !cursor.is_null() && cursor != "") {
      throw RpcError(RpcError::invalid_params, "unknown cursor: the tools come in one page");
    }
    const auto unlisted = daemon_.result_of<UnlistedTools>("mcp.listed").unlisted;
    json::array tools;
    for (const Operation& operation : all_operations()) {
      if (operation.door != Door::tool || std::ranges::count(unlisted, operation.name) > 0) continue;
      json::object tool{{"name", operation.name},
                        {"description", operation.summary},
                        {"inputSchema", input_schema(operation)},
                        {"annotations", annotations_for(operation.effect)}};
      if (is_loaded_up_front(operation.name)) tool["_meta"] = json::object{{"anthropic/alwaysLoad", true}};
      tools.push_back(std::move(tool));
    }
    return {{"tools", std::move(tools)}};
  }

  json::object call_tool(const json::value& params, const std::stop_token& stop) {
    const std::string name = string_at(params, "name");
    try {
      find_operation(name, true);
    } catch (const Error& unknown) {
      throw RpcError(RpcError::invalid_params, std::string(unknown.what()) + ". " + unknown.hint());
    }
    const json::value& arguments = member(params, "arguments");
    if (!arguments.is_object() && !arguments.is_null()) {
      throw RpcError(RpcError::invalid_params, "arguments must be an object");
    }
    const std::jthread progress = start_progress_reports(member(member(params, "_meta"), "progressToken"));
    try {
      const Reply reply = daemon_.call_tool(name, arguments, stop);
      return tool_result(reply.text, reply.exit_status != 0);
    } catch (const Error& refusal) {
      return tool_result(describe(refusal), true);
    }
  }

  /// Clients give up on a call that stays silent for a minute or so.
  std::jthread start_progress_reports(const json::value& token) {
    if (!token.is_string() && !token.is_int64()) return {};
    return start_thread([this, token](const std::stop_token& done) {
      for (std::chrono::seconds waited = progress_interval; pause_for(progress_interval, done);
           waited += progress_interval)
        peer_.notify("notifications/progress", json::object{{"progressToken", token}, {"progress", waited.count()}});
    });
  }

  DaemonConnection& daemon_;
  std::string instructions_;
  Peer peer_;
};

}  // namespace

void serve_mcp(int in, int out, DaemonConnection& daemon, const std::string& instructions) {
  McpServer(in, out, daemon, instructions).run();
}

}  // namespace banyan
