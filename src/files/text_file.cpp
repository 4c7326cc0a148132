#include "files/text_file.h"

#include <algorithm>
#include <map>

#include "base/mapped.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t no_old_line = std::string::npos;

bool is_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

/// For each new line, the index of the old line that it is unchanged from, if any.
std::vector<std::size_t> pair_lines(const std::vector<std::string>& before,
                                    const std::vector<std::string_view>& after) {
  std::vector<std::size_t> pairs(after.size(), no_old_line);
  std::size_t first = 0;
  std::size_t before_end = before.size();
  std::size_t after_end = after.size();
  if (before_end == after_end) {
    for (; first < after_end; ++first) {
      if (before[first] == after[first]) pairs[first] = first;
    }
    return pairs;
  }
  for (; first < std::min(before_end, after_end) && before[first] == after[first]; ++first) pairs[first] = first;
  while (first < std::min(before_end, after_end) && before[before_end - 1] == after[after_end - 1]) {
    pairs[--after_end] = --before_end;
  }
  std::multimap<std::string_view, std::size_t> unpaired;
  for (std::size_t i = first; i < before_end; ++i) unpaired.emplace(before[i], i);
  for (std::size_t i = first; i < after_end; ++i) {
    const auto found = unpaired.lower_bound(after[i]);
    if (found == unpaired.end() || found->first != after[i]) continue;
    pairs[i] = found->second;
    unpaired.erase(found);
  }
  return pairs;
}

}  // namespace

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (const char byte : text) {
    while (byte == '\n' && plain.ends_with('\r')) plain.pop_back();
    plain += byte;
  }
  return plain;
}

TextFile::TextFile(std::string_view bytes, std::string_view declared) {
  const FileStart start = examine_start(bytes, declared);
  is_text_ = !start.binary;
  if (!is_text_) return;
  bom_ = bytes.substr(0, start.bom_size);
  bytes.remove_prefix(start.bom_size);
  if (!start.charset.empty()) {
    Charset charset(start.charset);
    lines_declared_ = charset.has_ascii_line_ends();
    (lines_declared_ ? of_lines_ : whole_) = std::move(charset);
  }
  body_ = whole_ ? whole_->decode(bytes) : std::string(bytes);
  is_text_ = !whole_ || whole_->encode(body_) == bytes;
  if (!is_text_) return;

  separator_ = line_separator(body_);
  std::ptrdiff_t crlf_lead = 0;
  std::ptrdiff_t windows_1252_lead = 0;
  text_.reserve(body_.size());
  for (std::string_view rest = body_; !rest.empty();) {
    const Line line = take_line(rest);
    if (!lines_declared_ && is_ascii(line.content)) {
      text_ += line.content;
    } else {
      windows_1252_lead += is_utf8(line.content) ? -1 : 1;
      text_ += decoded(line.content);
    }
    if (line.end.empty()) break;
    text_ += '\n';
    crlf_lead += line.end == "\r\n" ? 1 : -1;
  }
  if (crlf_lead > 0) usual_end_ = "\r\n";
  if (separator_ == '\r') usual_end_ = "\r";
  usually_windows_1252_ = windows_1252_lead > 0;
}

TextFile::Line TextFile::take_line(std::string_view& rest) const {
  // An LF ends a line in any file, so that the lines of the text and of the body always correspond.
  auto first = separator_ == '\r' ? rest.find_first_of("\r\n") : rest.find('\n');
  if (first == std::string_view::npos) return {std::exchange(rest, {}), {}};
  const std::size_t end = first + (rest.substr(first, 2) == "\r\n" ? 2 : 1);
  while (first > 0 && rest[first - 1] == '\r') --first;
  const Line line{rest.substr(0, first), rest.substr(first, end - first)};
  rest.remove_prefix(end);
  return line;
}

Charset& TextFile::line_charset() const { return of_lines_ ? *of_lines_ : of_lines_.emplace(windows_1252); }

std::string TextFile::decoded(std::string_view line) const {
  return !lines_declared_ && is_utf8(line) ? std::string(line) : line_charset().decode(line);
}

std::string TextFile::encoded(std::string_view line, std::string_view model) const {
  if (lines_declared_) return line_charset().encode_like(line, model);
  return (is_ascii(model) ? usually_windows_1252_ : !is_utf8(model)) ? line_charset().encode(line) : std::string(line);
}

void TextFile::append_restyled(std::string& body, const std::vector<Line>& old_lines, std::string_view text) const {
  std::vector<std::string> before = mapped(old_lines, [&](const Line& line) { return decoded(line.content); });
  const std::vector<std::string_view> after = split(text, '\n');
  const std::vector<std::size_t> pairs = pair_lines(before, after);

  std::size_t next_old = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const bool kept = pairs[i] != no_old_line;
    if (kept) next_old = pairs[i];
    const Line model = old_lines.empty() ? Line{} : old_lines[std::min(next_old++, old_lines.size() - 1)];
    if (kept) {
      body += model.content;
    } else {
      body += encoded(after[i], model.content);
    }
    if (i + 1 < after.size() || text.ends_with('\n')) body += model.end.empty() ? usual_end_ : model.end;
  }
}

std::string TextFile::replaced(const std::vector<std::size_t>& offsets, std::size_t length,
                               std::string_view new_text) const {
  std::string body;
  std::string_view rest = body_;
  std::size_t position = 0;  // in the text, of the line that `rest` starts with
  const auto next_line = [&] { return std::min(text_.find('\n', position), text_.size() - 1) + 1; };

  for (auto match = offsets.begin(); match != offsets.end();) {
    const std::string_view untouched = rest;
    for (; next_line() <= *match; position = next_line()) take_line(rest);
    body += untouched.substr(0, untouched.size() - rest.size());

    // A run of whole lines, which grows while matches share a line or a replacement joins two.
    std::vector<Line> old_lines;
    std::string run;
    std::size_t copied = position;
    const auto extend_run = [&] {
      old_lines.push_back(take_line(rest));
      position = next_line();
    };
    do {
      run.append(text_, copied, *match - copied).append(new_text);
      copied = *match++ + length;
      while (position < copied) extend_run();
      if (position == copied && !rest.empty() && !run.empty() && !run.ends_with('\n')) extend_run();
    } while (match != offsets.end() && *match < position);
    append_restyled(body, old_lines, run.append(text_, copied, position - copied));
  }
  return to_bytes(body.append(rest));
}

std::string TextFile::rewritten(std::string_view content) const {
  if (!is_text_) return std::string(content);
  if (!bom_.empty() || whole_ || lines_declared_) content = without_bom(content);
  // A file without a line end has none to keep.
  if (text_.find('\n') == std::string::npos) return to_bytes(encoded(content, body_));
  std::vector<Line> old_lines;
  for (std::string_view rest = body_; !rest.empty();) old_lines.push_back(take_line(rest));
  std::string body;
  append_restyled(body, old_lines, with_plain_line_ends(content));
  return to_bytes(body);
}

std::string TextFile::to_bytes(const std::string& body) const { return bom_ + (whole_ ? whole_->encode(body) : body); }

}  // namespace banyan
