#include "forge/web_call.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "base/version.h"
#include "forge/address.h"

namespace banyan {
namespace {

constexpr std::size_t largest_web_reply = 64 << 20;
constexpr std::string_view reply_mark = "\nbanyan-reply ";

void add_gits_settings(const ForgeUser& user, const std::string& url, Command& curl) {
  std::map<std::string, std::string> settings;
  const std::string listing = user.git.try_run({"config", "--get-urlmatch", "http", url}).out;
  for (const std::string_view line : split(listing, '\n')) {
    if (const auto space = line.find(' '); space != std::string_view::npos)
      settings[std::string(line.substr(0, space))] = line.substr(space + 1);
  }
  if (std::string file = variable(user.env, "GIT_SSL_CAINFO"); !file.empty()) settings["http.sslcainfo"] = file;
  for (const auto& [key, option] : {std::pair{"http.sslcainfo", "--cacert"},
                                    {"http.sslcapath", "--capath"},
                                    {"http.sslcert", "--cert"},
                                    {"http.sslkey", "--key"}}) {
    if (!settings[key].empty())
      curl.argv.insert(curl.argv.end(), {option, Caller{"/", 0, user.env}.absolute(settings[key])});
  }
  // Not as an argument, since it may hold a password.
  if (const std::string& proxy = settings["http.proxy"]; !proxy.empty())
    curl.env["http_proxy"] = curl.env["https_proxy"] = proxy;
}

}  // namespace

std::string WebReply::header(std::string_view name) const { return join(strings_at(headers, name), ", "); }

WebReply call_web(const ForgeUser& user, const WebRequest& request, std::chrono::seconds limit) {
  if (!find_program("curl", user.env)) throw Error(ErrorKind::not_found, "curl is not on PATH", "Install curl.");
  Command curl{
      {"curl", "--disable", "--silent", "--show-error", "--globoff", "--compressed", "--proto", "=http,https",
       "--max-time", std::to_string(limit.count()), "--user-agent", fmt::format("banyan/{}", version()), "--request",
       request.method, "--write-out", fmt::format("%{{stderr}}{}%{{http_code}} %{{header_json}}", reply_mark)},
      "/",
      user.env};
  add_gits_settings(user, request.url, curl);
  const auto passed = [&](std::string_view content) { return fmt::format("@/dev/fd/{}", pass_file(curl, content)); };
  // Every user of the machine can read a program's arguments.
  if (!request.headers.empty()) curl.argv.insert(curl.argv.end(), {"--header", passed(join(request.headers, "\n"))});
  if (!request.body.empty()) curl.argv.insert(curl.argv.end(), {"--data-binary", passed(request.body)});
  curl.argv.insert(curl.argv.end(), {"--url", request.url});

  ProcessResult result = run_process(curl, {.output_limit = largest_web_reply, .stop = user.stop});
  const std::size_t mark = result.err.find(reply_mark);
  if (result.status != 0 || mark == std::string::npos) {
    const auto address = RemoteAddress::parse(request.url);
    throw Error(ErrorKind::failed,
                printable(fmt::format("{} gave no answer: {}", address ? address->origin() : request.url,
                                      result.truncated ? "it is over " + human_size(largest_web_reply)
                                                       : std::string(trim(result.err.substr(0, mark))))));
  }
  const std::string_view facts = std::string_view(result.err).substr(mark + reply_mark.size());
  return {leading_number(facts), parse_json(facts.substr(facts.find(' '))), std::move(result.out)};
}

}  // namespace banyan
