#include "http/page_link.h"

#include "api/hints.h"
#include "api/request.h"

namespace banyan {

class PageLink::CallClient : public Client {
 public:
  CallClient(PageLink& link, json::value tag) : link_(link), tag_(std::move(tag)) {}

  void notice(const std::string& text) override { link_.peer_.notify("notice", tagged("text", json::value(text))); }
  void output(std::string_view text) override { link_.peer_.notify("output", tagged("text", json::value(text))); }
  void event(json::value event) override { link_.peer_.notify("event", tagged("event", std::move(event))); }

  std::optional<std::string> ask(const std::string& text, const std::stop_token& stop) override {
    const json::value line = link_.peer_.call("ask", tagged("text", json::value(text)), stop);
    return line.is_string() ? std::optional(std::string(line.get_string())) : std::nullopt;
  }

  void hold(std::shared_ptr<void> resource) override {
    const std::lock_guard lock(link_.mutex_);
    link_.held_.insert(std::move(resource));
  }

 private:
  json::object tagged(std::string_view name, json::value value) const {
    json::object params{{"tag", tag_}};
    params[name] = std::move(value);
    return params;
  }

  PageLink& link_;
  json::value tag_;
};

PageLink::PageLink(const Fd& socket, Services& services, Caller caller, std::stop_token ending)
    : services_(services),
      caller_(std::move(caller)),
      ending_(std::move(ending)),
      peer_(socket.get(), socket.get(), {.on_request = std::bind_front(&PageLink::answer, this)}) {}

json::value PageLink::answer(const std::string& method, const json::value& params, const std::stop_token& stop) {
  if (method != "call") throw RpcError(RpcError::unknown_method, "unknown method " + method);
  Call call = call_from_json(params);
  call.caller = caller_;
  call.interactive = true;
  call.options.json = true;

  const bool only_reads = find_operation(call.operation, call.tool).effect == Effect::reads;
  std::stop_source source;
  const std::stop_callback on_ending(ending_, [&] { source.request_stop(); });
  const std::stop_callback on_cancel(stop, [&] {
    if (only_reads || !left_) source.request_stop();
  });
  CallClient client(*this, member(params, "tag"));
  const Call cause{call.operation, call.tool, call.arguments, call.options};
  try {
    return to_json(Request(services_, client, std::move(call), nullptr, source.get_token()).dispatch());
  } catch (const Error& error) {
    json::object wire = error_to_wire(error);
    if (json::object* data = wire["data"].if_object())
      (*data)["actions"] = json_of(actions_in_hints(error.what() + ('\n' + error.hint()), cause, services_));
    throw error_from_wire(wire);
  }
}

}  // namespace banyan
