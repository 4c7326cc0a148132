#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "http/page_pass.h"
#include "os/caller.h"

namespace banyan {

/// What one `banyan ui` gave its page.
struct PageGrant {
  std::string key;
  std::string ticket;  // stands for the key once, since other users can read the arguments that start a browser
  Caller caller;
  Timestamp granted_at = 0;
};

/// The secrets that open the page. Keys are held in memory only, so none outlives the daemon. Passes are stored.
class PageKeys {
 public:
  explicit PageKeys(fs::path pass_file);

  PageGrant issue(Caller caller);

  /// The grant of a key or a ticket, which is then spent.
  std::optional<PageGrant> redeem(std::string_view secret);

  /// The same one for each tab that has the grant.
  PagePass pass_for(const PageGrant& grant, int port);
  /// This run's word and the proof, with a space between them. Nothing for an unknown pass.
  std::optional<std::string> answer_challenge(std::string_view pass_id, std::string_view challenge, int port) const;

  /// Whether an earlier daemon has left passes.
  bool has_left_passes() const;
  /// Those whose port `listen` gets now act as `caller`. The others are dropped.
  void take_over(const Caller& caller, const std::function<bool(int port)>& listen);
  void drop_passes();

 private:
  struct HeldPass {
    PagePass pass;
    PageGrant grant;          // with the key that the pass gives
    std::string bought_with;  // the key that it was first asked for with
  };

  void store_passes() const;

  const fs::path pass_file_;
  const std::string run_;
  mutable std::mutex mutex_;
  std::deque<PageGrant> grants_;
  std::deque<HeldPass> passes_;
  std::vector<PagePass> left_passes_;
};

}  // namespace banyan
