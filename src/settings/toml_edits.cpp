#include "settings/toml_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace banyan {
namespace {

std::string toml_string(std::string_view value) {
  std::string quoted = "\"";
  for (const char letter : value) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += code < 0x20 || code == 0x7f ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string dotted_toml_key(TomlPath::const_iterator begin, TomlPath::const_iterator end) {
  const auto is_bare = [](unsigned char code) { return std::isalnum(code) != 0 || code == '_' || code == '-'; };
  std::vector<std::string> parts(begin, end);
  for (std::string& part : parts) {
    if (part.empty() || !std::ranges::all_of(part, is_bare)) part = toml_string(part);
  }
  return join(parts, ".");
}

bool path_begins_with(const TomlPath& path, const TomlPath& start) {
  return start.size() <= path.size() && std::equal(start.begin(), start.end(), path.begin());
}

class TomlText {
 public:
  explicit TomlText(std::string text)
      : text_(std::move(text)),
        outline_(outline_of_toml(text_)),
        line_end_(text_.find("\r\n") != std::string::npos ? "\r\n" : "\n") {}

  std::string add(const TomlPath& path, const std::string& item) && {
    const TomlEntry* around = &outline_.front();
    for (const TomlEntry& entry : outline_) {
      if (path_begins_with(path, entry.path) && entry.path.size() > around->path.size()) around = &entry;
    }
    const auto pair_from = [&](std::size_t depth) {
      return fmt::format("{} = [{}]", dotted_toml_key(path.begin() + depth, path.end()), item);
    };
    if (around->kind == TomlEntry::Kind::array) {
      append_item(*around, item);
    } else if (around->kind == TomlEntry::Kind::inline_table) {
      append_item(*around, pair_from(around->path.size()));
    } else if (takes_key(*around, path)) {
      insert_line_after(around->span.end, pair_from(around->path.size()));
    } else {
      append_table(dotted_toml_key(path.begin(), path.end() - 1), pair_from(path.size() - 1));
    }
    return std::move(text_);
  }

  std::string remove(const TomlPath& path, std::size_t index) && {
    const TomlEntry& array = *std::ranges::find(outline_, path, &TomlEntry::path);
    const TomlSpan item = array.items.at(index);
    const std::size_t after = skip_toml_blanks(text_, item.end);
    // From the back, so that the positions stay true.
    if (text_[after] == ',') text_.erase(after, 1);
    const bool is_last = index + 1 == array.items.size();
    const bool drops_earlier_comma = is_last && index > 0 && after + 1 == array.span.end && !begins_line(item.begin);
    erase_with_spaces(item, is_last);
    if (drops_earlier_comma) text_.erase(skip_toml_blanks(text_, array.items[index - 1].end), 1);
    return std::move(text_);
  }

 private:
  std::size_t start_of_line(std::size_t at) const { return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1; }
  std::size_t end_of_line(std::size_t at) const { return std::min(text_.find_first_of("\r\n", at), text_.size()); }
  bool begins_line(std::size_t at) const { return text_.find_first_not_of(" \t", start_of_line(at)) == at; }

  std::string indent_at(std::size_t at) const {
    const std::size_t start = start_of_line(at);
    return text_.substr(start, text_.find_first_not_of(" \t", start) - start);
  }

  /// A table that dotted keys have begun can have no header of its own.
  bool takes_key(const TomlEntry& header, const TomlPath& path) const {
    const std::size_t depth = header.path.size();
    if (depth + 1 == path.size()) return true;
    const TomlPath table(path.begin(), path.end() - 1);
    const auto beside = [&](const TomlEntry& entry) {
      return entry.kind != TomlEntry::Kind::header && path_begins_with(entry.path, table) &&
             entry.span.begin >= header.span.begin && entry.span.end <= header.span.end;
    };
    return std::ranges::any_of(outline_, beside);
  }

  void insert_line_after(std::size_t at, const std::string& line) {
    text_.insert(end_of_line(at), line_end_ + indent_at(at) + line);
  }

  void append_table(const std::string& header, const std::string& pair) {
    if (!without_bom(text_).empty()) {
      if (!text_.ends_with('\n')) text_ += line_end_;
      if (!text_.ends_with(line_end_ + line_end_)) text_ += line_end_;
    }
    text_ += fmt::format("[{0}]{2}{1}{2}", header, pair, line_end_);
  }

  void append_item(const TomlEntry& list, const std::string& item) {
    const std::size_t close = list.span.end - 1;
    if (list.items.empty()) {
      const bool spread = begins_line(close);
      text_.insert(spread ? start_of_line(close) : close,
                   spread ? indent_at(close) + "  " + item + ',' + line_end_ : item);
      return;
    }
    const TomlSpan last = list.items.back();
    const std::size_t after = skip_toml_blanks(text_, last.end);
    const bool has_comma = text_[after] == ',';
    if (!begins_line(last.begin) || !begins_line(close)) {
      text_.insert(last.end, ", " + item);
      return;
    }
    text_.insert(start_of_line(close), indent_at(last.begin) + item + (has_comma ? "," : "") + line_end_);
    if (!has_comma) text_.insert(last.end, ",");
  }

  /// Takes the whole line if nothing else is on it.
  void erase_with_spaces(TomlSpan span, bool is_last) {
    const std::size_t following = text_.find_first_not_of(" \t", span.end);
    const bool ends_line = following == end_of_line(span.end);
    if (begins_line(span.begin) && ends_line) {
      span = {start_of_line(span.begin), text_.find('\n', following) + 1};
    } else if (!begins_line(span.begin) && (is_last || ends_line)) {
      span.begin = text_.find_last_not_of(" \t", span.begin - 1) + 1;
    } else {
      span.end = following;
    }
    text_.erase(span.begin, span.end - span.begin);
  }

  std::string text_;
  std::vector<TomlEntry> outline_;
  std::string line_end_;
};

}  // namespace

std::string with_toml_item(std::string text, const TomlPath& path, const std::string& value) {
  return TomlText(std::move(text)).add(path, toml_string(value));
}

std::string without_toml_item(std::string text, const TomlPath& path, std::size_t index) {
  return TomlText(std::move(text)).remove(path, index);
}

std::string with_toml_key_renamed(std::string text, const TomlPath& path, const std::string& name) {
  std::vector<TomlSpan> places;
  for (const TomlEntry& entry : outline_of_toml(text)) {
    const std::size_t implied = entry.path.size() - entry.key.size();
    if (path_begins_with(entry.path, path) && implied < path.size())
      places.push_back(entry.key[path.size() - 1 - implied]);
  }
  std::ranges::sort(places, std::greater(), &TomlSpan::begin);
  const TomlPath key{name};
  for (const auto& [begin, end] : places) text.replace(begin, end - begin, dotted_toml_key(key.begin(), key.end()));
  return text;
}

}  // namespace banyan
