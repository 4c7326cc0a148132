#pragma once

#include <atomic>
#include <set>

#include "api/services.h"
#include "rpc/peer.h"

// A page speaks JSON-RPC, a message to a frame:
//
//   call {operation, tool, arguments, workspace, direction, session, yes, tag}  ->  {text, data, exit_status}
//
// Meanwhile the notifications `notice`, `output` and `event` and the request `ask` come back with the call's tag.
// An error's data is {kind, hint, actions}.
namespace banyan {

/// The daemon's side of one page's calls.
class PageLink {
 public:
  /// `ending` stops the calls that outlast the page.
  PageLink(const Fd& socket, Services& services, Caller caller, std::stop_token ending);

  /// Returns when the socket has closed and every call has ended.
  void serve() { peer_.serve(); }

  /// Called before the socket closes. Calls that change something then go on, or a reload would abort a merge.
  void page_left() { left_ = true; }

 private:
  class CallClient;

  json::value answer(const std::string& method, const json::value& params, const std::stop_token& stop);

  Services& services_;
  Caller caller_;
  std::stop_token ending_;
  std::atomic<bool> left_ = false;
  std::mutex mutex_;
  std::set<std::shared_ptr<void>> held_;
  Peer peer_;
};

}  // namespace banyan
