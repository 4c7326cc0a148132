#pragma once

#include "base/error.h"
#include "forge/login.h"

namespace banyan {

/// What the forges' APIs have in common: logins, pages, rate limits, redirects and errors. A login goes only to the
/// API's own origin. Paths start at the API's root.
class ForgeApi {
 public:
  ForgeApi(ForgeUser user, ForgeRepository repository, const std::string& remote_url,
           std::function<void(const std::string&)> progress);

  const ForgeRepository& repository() const { return repository_; }

  json::value get(const std::string& path) { return send("GET", path, nullptr); }
  json::value send(const std::string& method, const std::string& path, const json::value& body);
  /// The items of all pages. `member` names their list if a page is an object.
  json::array list(const std::string& path, std::string_view member = {});
  std::string text(const std::string& path);
  /// Shows "waiting WHAT" meanwhile.
  void wait_for(const std::string& what, std::chrono::milliseconds time) const;

 private:
  std::string url_of(const std::string& path) const;
  bool is_own(const std::string& url) const;
  WebReply call(const std::string& method, std::string url, const json::value& body);
  bool wait_out_limit(const WebReply& reply, int attempt) const;
  Error refusal(const WebReply& reply) const;

  ForgeUser user_;
  ForgeRepository repository_;
  std::vector<ForgeLogin> logins_;  // the first is in use
  std::function<void(const std::string&)> progress_;
};

}  // namespace banyan
