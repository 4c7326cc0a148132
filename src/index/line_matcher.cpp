#include "index/line_matcher.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "files/text_file.h"

namespace banyan {
namespace {

bool has_high_bytes(std::string_view bytes) {
  std::uint64_t seen = 0;
  for (; bytes.size() >= sizeof seen; bytes.remove_prefix(sizeof seen)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  for (const unsigned char byte : bytes) seen |= byte;
  return (seen & 0x8080808080808080) != 0;
}

bool names_return(const TextPattern& pattern) {
  const std::string& text = pattern.text;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool escape = !pattern.fixed && text[i] == '\\';
    if (escape) ++i;
    if (text[i] == '\r' || (escape && text[i] == 'r')) return true;
  }
  return false;
}

}  // namespace

LineMatcher::LineMatcher(const TextPattern& pattern) : wants_returns_(names_return(pattern)) {
  if (pattern.text.find('\n') != std::string::npos) {
    throw Error(ErrorKind::usage, "the pattern holds a line break, but a match lies within one line",
                "Search for one of the lines, with context.");
  }
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_nl(true);
  options.set_never_capture(true);
  options.set_case_sensitive(!pattern.ignore_case);
  options.set_literal(pattern.fixed);
  options.set_max_mem(32 << 20);
  const std::string_view each_line = pattern.fixed ? "" : "(?m)";
  regex_ = std::make_unique<const RE2>(std::string(each_line) + pattern.text, options);
  if (regex_->ok()) return;
  std::string cause = regex_->error();
  if (const auto added = cause.find(each_line); added != std::string::npos) cause.erase(added, each_line.size());
  throw Error(ErrorKind::usage, "invalid pattern: " + std::string(utf8_prefix(cause, 500)),
              "The syntax is RE2's, without lookaround or backreferences. For literal text, set fixed.");
}

LineMatcher::~LineMatcher() = default;

std::string_view LineMatcher::searchable(std::string_view bytes, std::string& storage) const {
  const FileStart start = examine_start(bytes);
  if (start.encoding == Encoding::binary) return {};
  const std::string_view body = bytes.substr(start.bom_size);
  if (start.is_utf16()) {
    storage = from_utf16(body, start.encoding);
    if (!wants_returns_) storage = TextFile(storage).text();
    return storage;
  }
  const bool plain = body.find('\r') == std::string_view::npos && (!has_high_bytes(body) || is_utf8(body));
  return plain || wants_returns_ ? body : std::string_view(storage = TextFile(bytes).text());
}

void LineMatcher::for_each_match(std::string_view text, const std::function<bool(const LineMatch&)>& visit) const {
  const re2::StringPiece whole(text.data(), text.size());
  re2::StringPiece found;
  for (std::size_t from = 0;
       from < text.size() && regex_->Match(whole, from, text.size(), RE2::UNANCHORED, &found, 1);) {
    const std::size_t at = found.data() - text.data();
    const std::size_t start = text.substr(0, at).rfind('\n') + 1;
    if (start == text.size()) return;  // no line follows the last line end
    const std::size_t end = std::min(text.find('\n', at), text.size());
    if (!visit({text.substr(start, end - start), at - start})) return;
    from = end + 1;
  }
}

}  // namespace banyan
