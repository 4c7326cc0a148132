#include "settings/toml_outline.h"

#include <algorithm>

#include "base/text.h"
#include "settings/toml.h"

namespace banyan {
namespace {

class TomlOutliner {
 public:
  explicit TomlOutliner(std::string_view text) : text_(text), at_(text.size() - without_bom(text).size()) {}

  std::vector<TomlEntry> read() && {
    std::size_t header = 0;
    entries_.push_back({TomlEntry::Kind::header, TomlPath(), TomlSpan{at_, at_}});
    while (next() != '\0') {
      if (next() == '[') {
        const std::size_t begin = at_;
        at_ = text_.find_first_not_of('[', at_);
        std::vector<TomlSpan> key;
        TomlPath path = key_up_to(']', key);
        if (text_[begin + 1] == '[') ++at_;
        header = entries_.size();
        entries_.push_back({TomlEntry::Kind::header, std::move(path), TomlSpan{begin, at_}});
        entries_.back().key = std::move(key);
      } else {
        read_pair(entries_[header].path);
        entries_[header].span.end = at_;
      }
    }
    return std::move(entries_);
  }

 private:
  char next() {
    at_ = skip_toml_blanks(text_, at_);
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  void advance() { at_ = (text_[at_] == '"' || text_[at_] == '\'' ? end_of_toml_string(text_, at_) : at_) + 1; }

  TomlPath key_up_to(char end, std::vector<TomlSpan>& parts) {
    const std::size_t begin = at_;
    for (bool in_part = false; next() != end;) {
      const bool is_dot = text_.at(at_) == '.';
      if (!in_part) parts.push_back({at_, at_});
      advance();
      if (!is_dot) parts.back().end = at_;
      in_part = !is_dot;
    }
    const toml::table parsed = parse_toml(std::string(text_.substr(begin, at_++ - begin)) + "=0");
    TomlPath path;
    for (const toml::table* table = &parsed; table != nullptr; table = table->cbegin()->second.as_table()) {
      path.emplace_back(table->cbegin()->first.str());
    }
    return path;
  }

  void read_pair(TomlPath path) {
    std::vector<TomlSpan> key;
    std::ranges::move(key_up_to('=', key), std::back_inserter(path));
    TomlEntry entry = read_value(std::move(path));
    entry.key = std::move(key);
    entries_.push_back(std::move(entry));
  }

  TomlEntry read_value(TomlPath path) {
    const char first = next();
    TomlEntry entry{TomlEntry::Kind::scalar, std::move(path), TomlSpan{at_, at_}};
    if (first == '[' || first == '{') {
      entry.kind = first == '[' ? TomlEntry::Kind::array : TomlEntry::Kind::inline_table;
      read_items(entry);
    } else if (first == '"' || first == '\'') {
      advance();
    } else {
      const std::size_t end = std::min(text_.find_first_of(",]}#\r\n", at_), text_.size());
      at_ += trim(text_.substr(at_, end - at_)).size();
    }
    entry.span.end = at_;
    return entry;
  }

  void read_items(TomlEntry& entry) {
    const std::size_t outside = entries_.size();
    for (++at_; next() != ']' && next() != '}';) {
      const std::size_t begin = at_;
      if (entry.kind == TomlEntry::Kind::array) {
        read_value({});
        entries_.resize(outside);
      } else {
        read_pair(entry.path);
      }
      entry.items.push_back({begin, at_});
      if (next() == ',') ++at_;
    }
    ++at_;
  }

  std::string_view text_;
  std::size_t at_;
  std::vector<TomlEntry> entries_;
};

}  // namespace

std::size_t skip_toml_blanks(std::string_view text, std::size_t at) {
  while ((at = text.find_first_not_of(" \t\r\n", at)) < text.size() && text[at] == '#') at = text.find('\n', at);
  return std::min(at, text.size());
}

std::vector<TomlEntry> outline_of_toml(std::string_view text) { return TomlOutliner(text).read(); }

}  // namespace banyan
