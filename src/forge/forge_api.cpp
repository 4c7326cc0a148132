#include "forge/forge_api.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/pause.h"
#include "base/text.h"
#include "base/time.h"

namespace banyan {
namespace {

constexpr int most_api_pages = 100;
constexpr int most_api_attempts = 6;  // redirects and waits together
constexpr std::int64_t longest_limit_wait_seconds = 60;

json::value body_of(const WebReply& reply, const std::string& site) try {
  return trim(reply.body).empty() ? json::value() : parse_json(reply.body);
} catch (const Error&) {
  throw Error(ErrorKind::failed, site + " answered with something other than its API",
              "A proxy or a login page may stand in front of it.");
}

/// GitHub adds a list of errors to its message, and GitLab's message may be a list or an object.
std::string explanation_in(const WebReply& reply) try {
  const json::value body = parse_json(reply.body);
  const json::value& message = member(body, "message");
  std::vector<std::string> parts;
  if (!message.is_null()) parts.push_back(message.is_string() ? string_at(body, "message") : public_json(message));
  for (const char* key : {"error", "error_description"}) parts.push_back(string_at(body, key));
  for (const json::value& error : array_at(body, "errors")) {
    const std::string said = string_at(error, "message");
    parts.emplace_back(trim(said.empty() ? string_at(error, "field") + ' ' + string_at(error, "code") : said));
  }
  std::erase(parts, "");
  return std::string(utf8_prefix(join(parts, ": "), 500));
} catch (const Error&) {
  return {};
}

/// Nothing unless the reply is a rate limit's.
std::optional<std::int64_t> seconds_until_allowed(const WebReply& reply) {
  if (reply.status != 403 && reply.status != 429) return std::nullopt;
  if (const std::string wait = reply.header("retry-after"); !wait.empty()) return leading_number(wait);
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"}) {
    if (reply.header(prefix + "remaining") == "0")
      return leading_number(reply.header(prefix + "reset")) - (now() / 1000);
  }
  const bool is_limit = reply.status == 429 || reply.body.find("secondary rate limit") != std::string::npos;
  return is_limit ? std::optional(longest_limit_wait_seconds) : std::nullopt;
}

}  // namespace

ForgeApi::ForgeApi(ForgeUser user, ForgeRepository repository, const std::string& remote_url,
                   std::function<void(const std::string&)> progress)
    : user_(std::move(user)),
      repository_(std::move(repository)),
      logins_(find_logins(user_, repository_, remote_url)),
      progress_(std::move(progress)) {}

std::string ForgeApi::url_of(const std::string& path) const {
  const std::string root = repository_.api();
  return path == "/graphql" && root.ends_with("/v3") ? root.substr(0, root.size() - 3) + path : root + path;
}

bool ForgeApi::is_own(const std::string& url) const {
  const auto address = RemoteAddress::parse(url);
  return address && address->is_web() && address->login.empty() &&
         address->origin() == RemoteAddress::parse(repository_.api()).value().origin();
}

WebReply ForgeApi::call(const std::string& method, std::string url, const json::value& body) {
  for (int attempt = 1;; ++attempt) {
    WebRequest request{method, url, {"Accept: application/json"}, body.is_null() ? "" : public_json(body)};
    if (repository_.kind == ForgeKind::github)
      request.headers = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28"};
    if (!body.is_null()) request.headers.emplace_back("Content-Type: application/json");
    if (is_own(url)) request.headers.push_back("Authorization: " + logins_.front().authorization);
    WebReply reply = call_web(user_, request);
    if (reply.status / 100 == 2) return reply;
    if (attempt == most_api_attempts) throw refusal(reply);

    std::string next = reply.header("location");
    if (next.starts_with('/')) next.insert(0, RemoteAddress::parse(url).value().origin());
    // A renamed repository answers from its new place, and a log from another host, which gets no login.
    if (reply.status / 100 == 3 && (is_own(next) || (method == "GET" && RemoteAddress::parse(next)))) {
      url = std::move(next);
    } else if (reply.status == 401 && is_own(url) && logins_.size() > 1) {
      logins_.erase(logins_.begin());
    } else if (!wait_out_limit(reply, attempt)) {
      throw refusal(reply);
    }
  }
}

bool ForgeApi::wait_out_limit(const WebReply& reply, int attempt) const {
  const auto asked = seconds_until_allowed(reply);
  if (!asked || *asked > longest_limit_wait_seconds) return false;
  const std::chrono::seconds wait(std::max<std::int64_t>(*asked, attempt));
  wait_for(fmt::format("{} s for the rate limit of {}", wait.count(), repository_.site), wait);
  return true;
}

void ForgeApi::wait_for(const std::string& what, std::chrono::milliseconds time) const {
  progress_("waiting " + what);
  pause_for(time, user_.stop);
  throw_if_stopped(user_.stop);
}

Error ForgeApi::refusal(const WebReply& reply) const {
  const std::string& site = repository_.site;
  if (const auto wait = seconds_until_allowed(reply)) {
    return {ErrorKind::refused, fmt::format("the rate limit of {} is used up", site),
            fmt::format("Try again in {}.",
                        counted(static_cast<std::size_t>((std::max<std::int64_t>(*wait, 1) + 59) / 60), "minute"))};
  }
  const std::string& source = logins_.front().source;
  if (reply.status == 401) {
    return {ErrorKind::refused, fmt::format("{} refused the login from {}, which may have expired", site, source),
            login_hint(repository_)};
  }
  const std::string explanation = explanation_in(reply);
  const bool may_be_rights = reply.status == 403 || reply.status == 404;
  return {
      reply.status == 404 ? ErrorKind::not_found : ErrorKind::failed,
      printable(fmt::format("{} answered {}{}{}", site, reply.status, explanation.empty() ? "" : ": ", explanation)),
      may_be_rights ? fmt::format("The login from {} may lack the right to {}.", source, repository_.path) : ""};
}

json::value ForgeApi::send(const std::string& method, const std::string& path, const json::value& body) {
  return body_of(call(method, url_of(path), body), repository_.site);
}

std::string ForgeApi::text(const std::string& path) { return call("GET", url_of(path), nullptr).body; }

json::array ForgeApi::list(const std::string& path, std::string_view list_member) {
  static const RE2 next_link(R"re(<([^>]+)>;\s*rel="next")re");
  const bool is_gitea = repository_.kind == ForgeKind::gitea;
  const std::string first =
      url_of(path) + (path.find('?') == std::string::npos ? '?' : '&') + (is_gitea ? "limit=50" : "per_page=100");
  json::array items;
  std::string url = first;
  for (int page = 1; page <= most_api_pages; ++page) {
    const WebReply reply = call("GET", url, nullptr);
    const json::value body = body_of(reply, repository_.site);
    const json::value& found = list_member.empty() ? body : member(body, list_member);
    if (!found.is_array() || found.get_array().empty()) return items;
    items.insert(items.end(), found.get_array().begin(), found.get_array().end());
    const bool has_link = RE2::PartialMatch(reply.header("link"), next_link, &url);
    // Some of Gitea's lists give only a total, and a site behind a proxy may link to another name.
    if (!has_link && std::cmp_greater_equal(items.size(), leading_number(reply.header("x-total-count")))) return items;
    if (!has_link || !is_own(url)) url = fmt::format("{}&page={}", first, page + 1);
  }
  throw Error(ErrorKind::refused, fmt::format("{} has over {} pages for {}", repository_.site, most_api_pages, path));
}

}  // namespace banyan
