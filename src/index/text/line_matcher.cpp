#include "index/text/line_matcher.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "files/text_file.h"

namespace banyan {
namespace {

// Each is a pass over the text, and past this many the regex alone is quicker.
constexpr std::size_t most_finders = 16;

bool has_high_bytes(std::string_view bytes) {
  std::array<std::uint64_t, 4> seen{};
  for (; bytes.size() >= sizeof seen; bytes.remove_prefix(sizeof seen)) {
    std::array<std::uint64_t, 4> words;
    std::memcpy(words.data(), bytes.data(), sizeof words);
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i] |= words[i];
  }
  for (const unsigned char byte : bytes) seen[0] |= byte;
  return ((seen[0] | seen[1] | seen[2] | seen[3]) & 0x8080808080808080) != 0;
}

std::string_view line_around(std::string_view text, std::size_t at) {
  const auto* before = static_cast<const char*>(memrchr(text.data(), '\n', at));
  const std::size_t start = before != nullptr ? before + 1 - text.data() : 0;
  return text.substr(start, std::min(text.find('\n', at), text.size()) - start);
}

}  // namespace

std::string_view searchable_text(std::string_view bytes, std::string& storage, bool keep_returns) {
  const FileStart start = examine_start(bytes);
  if (start.binary) return {};
  const std::string_view body = bytes.substr(start.bom_size);
  if (!start.charset.empty()) {
    storage = Charset(start.charset).decode(body);
    if (!keep_returns) storage = TextFile(storage).text();
    return storage;
  }
  const bool plain = body.find('\r') == std::string_view::npos && (!has_high_bytes(body) || is_utf8(body));
  return plain || keep_returns ? body : std::string_view(storage = TextFile(bytes).text());
}

LineMatcher::LineMatcher(const TextPattern& pattern)
    : regex_(pattern.compile()), wants_returns_(pattern.names_return()), multiline_(pattern.multiline) {
  const auto required = required_literals(pattern);
  if (required.empty() || required.front().size() > most_finders) return;
  for (const auto& literal : required.front()) finders_.emplace_back(literal);
}

LineMatcher::~LineMatcher() = default;

void LineMatcher::for_each_match(std::string_view text, const Visit& visit) const {
  if (multiline_) return match_across_lines(text, visit);
  if (!finders_.empty() && !folds_into_ascii(text)) return match_at_literals(text, visit);
  const re2::StringPiece whole(text.data(), text.size());
  re2::StringPiece found;
  for (std::size_t from = 0;
       from < text.size() && regex_->Match(whole, from, text.size(), RE2::UNANCHORED, &found, 1);) {
    const std::string_view line = line_around(text, found.data() - text.data());
    if (line.begin() == text.end()) return;  // no line follows the last line end
    if (!visit(line)) return;
    from = line.end() - text.begin() + 1;
  }
}

void LineMatcher::match_at_literals(std::string_view text, const Visit& visit) const {
  const re2::StringPiece whole(text.data(), text.size());
  std::array<std::size_t, most_finders> next{};
  for (std::size_t from = 0; from < text.size();) {
    std::size_t nearest = std::string_view::npos;
    for (std::size_t i = 0; i < finders_.size(); ++i) {
      if (from == 0 || next[i] < from) next[i] = finders_[i].find(text, from);
      nearest = std::min(nearest, next[i]);
    }
    if (nearest == std::string_view::npos) return;
    const std::string_view line = line_around(text, nearest);
    const std::size_t start = line.begin() - text.begin();
    if (regex_->Match(whole, start, start + line.size(), RE2::UNANCHORED, nullptr, 0) && !visit(line)) return;
    from = start + line.size() + 1;
  }
}

void LineMatcher::match_across_lines(std::string_view text, const Visit& visit) const {
  const re2::StringPiece whole(text.data(), text.size());
  re2::StringPiece found;
  std::size_t unvisited = 0;
  for (std::size_t from = 0;
       from < text.size() && regex_->Match(whole, from, text.size(), RE2::UNANCHORED, &found, 1);) {
    const std::size_t start = found.data() - text.data();
    from = start + std::max<std::size_t>(found.size(), 1);
    for (std::size_t at = std::max(start, unvisited); at < from; at = unvisited) {
      const std::string_view line = line_around(text, at);
      if (line.begin() == text.end() || !visit(line)) return;
      unvisited = line.end() - text.begin() + 1;
    }
  }
}

std::size_t LineMatcher::column_in(std::string_view line) const {
  re2::StringPiece found;
  const bool matched = regex_->Match({line.data(), line.size()}, 0, line.size(), RE2::UNANCHORED, &found, 1);
  return matched ? found.data() - line.data() : 0;
}

std::vector<std::string_view> LineMatcher::split_at_matches(std::string_view line) const {
  std::vector<std::string_view> pieces;
  std::size_t end = 0;
  re2::StringPiece found;
  for (std::size_t from = 0; from < line.size() && regex_->Match({line.data(), line.size()}, from, line.size(),
                                                                 RE2::UNANCHORED, &found, 1);) {
    const std::size_t start = found.data() - line.data();
    from = start + std::max<std::size_t>(found.size(), 1);
    if (found.empty()) continue;
    pieces.push_back(line.substr(end, start - end));
    pieces.push_back(line.substr(start, found.size()));
    end = from;
  }
  pieces.push_back(line.substr(end));
  return pieces;
}

}  // namespace banyan
