#include "http/page_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "http/page_files.h"

namespace banyan {
namespace {

// The terminal writes its own style sheets. A style can load nothing from elsewhere, and so can tell nobody anything.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self' data:; "
    "connect-src "
    "'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

PageResponse page_response(unsigned status, std::string_view body, std::string_view type = "text/plain; charset=utf-8",
                           const char* caching = "no-store") {
  return {status,
          std::string(body),
          {{"Content-Type", std::string(type)},
           {"Cache-Control", caching},
           {"Content-Security-Policy", content_policy},
           {"Cross-Origin-Opener-Policy", "same-origin"},
           {"Cross-Origin-Resource-Policy", "same-origin"},
           {"Referrer-Policy", "no-referrer"},
           {"X-Content-Type-Options", "nosniff"}}};
}

std::string_view media_type(const fs::path& file) {
  static const std::map<std::string, std::string_view> types{{".html", "text/html; charset=utf-8"},
                                                             {".js", "text/javascript"},
                                                             {".css", "text/css"},
                                                             {".svg", "image/svg+xml"},
                                                             {".woff2", "font/woff2"}};
  const auto found = types.find(file.extension());
  return found != types.end() ? found->second : "text/plain; charset=utf-8";
}

/// Every path outside /assets/ is a view, which the page itself routes.
PageResponse static_response(std::string_view path) {
  const bool asset = path.starts_with("/assets/");
  const auto files = page_files();
  const auto file = std::ranges::find(files, asset ? path : "/index.html", &PageFile::path);
  if (file == files.end()) return page_response(404, "There is no such file.\n");
  return page_response(200, file->content, media_type(file->path), asset ? "max-age=31536000, immutable" : "no-store");
}

std::string_view text_after(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? trim(text.substr(prefix.size())) : "";
}

/// The request has "Pass ID CHALLENGE", and so no secret.
PageResponse proof_response(const PageRequest& request, int port, const PageKeys& keys) {
  const auto words = split(text_after(request.authorization, "Pass "), ' ');
  const auto answer = words.size() == 2 ? keys.answer_challenge(words[0], words[1], port) : std::nullopt;
  return answer ? page_response(200, *answer) : page_response(401, "The pass has expired. Run `banyan ui`.\n");
}

PageResponse api_response(const PageRequest& request, std::string_view path, int port, PageKeys& keys) {
  if (request.origin != "http://" + request.host) return page_response(403, "Only Banyan's own page may call this.\n");
  if (path == "/api/proof") return proof_response(request, port, keys);
  const bool socket = path == "/api/socket";
  const auto grant = keys.redeem(socket ? text_after(request.protocols, std::string(page_protocol) + ',')
                                        : text_after(request.authorization, "Bearer "));
  if (!grant) return page_response(401, "The key is missing or has expired. Run `banyan ui` for a new address.\n");
  if (socket) return {.socket_caller = grant->caller};
  // Another user could serve localhost at ::1, and pass the proof on from here.
  if (path == "/api/pass" && request.host.starts_with("127.0.0.1:")) {
    const PagePass pass = keys.pass_for(*grant, port);
    return page_response(200, pass.id + ' ' + pass.secret);
  }
  return path == "/api/key" ? page_response(200, grant->key) : page_response(404, "There is no such route.\n");
}

}  // namespace

PageResponse route_page_request(const PageRequest& request, int port, PageKeys& keys) {
  // Any other name that leads here is some site's, whose scripts would count as the page's own.
  if (request.host != fmt::format("127.0.0.1:{}", port) && request.host != fmt::format("localhost:{}", port)) {
    return page_response(403, fmt::format("Open the page as http://127.0.0.1:{}.\n", port));
  }
  const std::string path = request.target.substr(0, request.target.find('?'));
  if (path.starts_with("/api/")) return api_response(request, path, port, keys);
  return request.method == "GET" ? static_response(path) : page_response(405, "Only GET is served here.\n");
}

}  // namespace banyan
