#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "os/caller.h"

namespace banyan {

/// What one `banyan ui` gave its page.
struct PageGrant {
  std::string key;
  std::string ticket;  // stands for the key once, since other users can read the arguments that start a browser
  Caller caller;
};

/// The secrets that open the page. They are held in memory only, so none outlives the daemon.
class PageKeys {
 public:
  PageGrant issue(Caller caller);

  /// The grant of a key or a ticket, which is then spent.
  std::optional<PageGrant> redeem(std::string_view secret);

 private:
  std::mutex mutex_;
  std::deque<PageGrant> grants_;
};

}  // namespace banyan
