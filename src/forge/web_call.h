#pragma once

#include <stop_token>

#include "base/json.h"
#include "git/git.h"

namespace banyan {

/// The user's side of a forge. Nothing here is a session's to write.
struct ForgeUser {
  Environment env;  // with a PATH that can be trusted
  Git git;          // unconfined, and with the user's own settings alone
  std::stop_token stop;
};

struct WebRequest {
  std::string method;
  std::string url;
  std::vector<std::string> headers;
  std::string body;
};

struct WebReply {
  std::int64_t status = 0;
  json::value headers;
  std::string body;

  /// `name` is in lower case. Empty if it is absent.
  std::string header(std::string_view name) const;
};

/// One request by curl, which follows no redirect, with the certificates and the proxy that git has for that URL.
/// Throws if there is no reply.
WebReply call_web(const ForgeUser& user, const WebRequest& request,
                  std::chrono::seconds limit = std::chrono::seconds(60));

}  // namespace banyan
