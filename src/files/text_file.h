#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/charset.h"
#include "files/encoding.h"

namespace banyan {

/// Text without the CRs before each LF. A file that was converted twice has two.
std::string with_plain_line_ends(std::string_view text);

/// A file's bytes seen as plain text (UTF-8, LF, no BOM), and the way back.
///
/// The way back goes line by line: a line that stays keeps its very bytes, and a new one takes the line end and
/// encoding of the line that it replaces. Converting the whole file would damage one that mixes them.
class TextFile {
 public:
  /// `declared` is its `working-tree-encoding`. Throws if that is unknown.
  explicit TextFile(std::string_view bytes, std::string_view declared = {});

  /// False for a binary file and for broken UTF-16.
  bool is_text() const { return is_text_; }
  const std::string& text() const { return text_; }

  /// The file's bytes with `length` bytes of the text replaced at each offset. The offsets ascend and do not overlap.
  std::string replaced(const std::vector<std::size_t>& offsets, std::size_t length, std::string_view new_text) const;

  /// The bytes of other content in this file's form.
  std::string rewritten(std::string_view content) const;

 private:
  struct Line {
    std::string_view content;
    std::string_view end;  // empty in an unfinished last line
  };

  Line take_line(std::string_view& rest) const;
  Charset& line_charset() const;
  std::string decoded(std::string_view line) const;
  std::string encoded(std::string_view line, std::string_view model) const;
  void append_restyled(std::string& body, const std::vector<Line>& old_lines, std::string_view text) const;
  std::string to_bytes(const std::string& body) const;

  mutable std::optional<Charset> whole_;     // of a file that cannot be cut into lines as it is, such as UTF-16
  mutable std::optional<Charset> of_lines_;  // the declared one, or Windows-1252 once a line needs that
  bool lines_declared_ = false;
  std::string bom_;
  std::string body_;  // after the BOM; as UTF-8 if it is converted whole
  std::string text_;
  char separator_ = '\n';
  std::string_view usual_end_ = "\n";
  bool usually_windows_1252_ = false;
  bool is_text_ = true;
};

}  // namespace banyan
