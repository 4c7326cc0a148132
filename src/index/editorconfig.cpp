#include "index/editorconfig.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "files/charset.h"
#include "files/read.h"
#include "index/encoding_rules.h"
#include "index/glob.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_advised_file = 32'000'000;

struct EditorAdvice {
  std::string charset;
  bool is_root = false;
};

std::string editorconfig_word(std::string_view text) {
  std::string word(trim(text));
  for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

bool section_covers(std::string pattern, const std::string& relative) try {
  // Here `**` need not be a whole component.
  const auto stars = pattern.find("**");
  if (stars != std::string::npos && stars + 2 < pattern.size() && pattern[stars + 2] != '/')
    pattern.insert(stars + 2, "/*");
  return !pattern.starts_with('!') && Glob(pattern).matches(relative);
} catch (const Error&) {
  return false;
}

EditorAdvice advice_in(const Boundary& boundary, const fs::path& folder, const fs::path& file) try {
  const Location config = boundary.locate((folder / ".editorconfig").native(), Intent::read);
  const std::string text = config.status() ? read_text(config) : "";
  EditorAdvice advice;
  std::optional<bool> covers;  // nothing before the first section
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    if (line.starts_with('[') && line.ends_with(']')) {
      covers = section_covers(std::string(line.substr(1, line.size() - 2)), file.lexically_relative(folder));
    } else if (const auto equals = line.find('='); equals != std::string_view::npos) {
      const std::string key = editorconfig_word(line.substr(0, equals));
      const std::string value = editorconfig_word(line.substr(equals + 1));
      if (key == "root" && !covers) advice.is_root = value == "true";
      if (key == "charset" && covers == true) advice.charset = value;
    }
  }
  return advice;
} catch (const Error&) {
  return {};
}

bool holds_only_ascii(const Location& file) {
  return std::ranges::all_of(read_all(file.open_file().get()),
                             [](unsigned char byte) { return byte > 0 && byte < 0x80; });
}

}  // namespace

std::string encoding_to_write(const Boundary& boundary, const Location& file) {
  if (std::string declared = declared_encoding(boundary, file.path()); !declared.empty()) return declared;
  EditorAdvice advice;
  for (fs::path folder = file.path().parent_path();
       advice.charset.empty() && !advice.is_root && boundary.scope().owner(folder) != nullptr;
       folder = folder.parent_path()) {
    advice = advice_in(boundary, folder, file.path());
  }
  const bool has_bom = advice.charset == "utf-8-bom" || advice.charset == "utf-16le" || advice.charset == "utf-16be";
  if (!has_bom && advice.charset != "latin1") return {};
  const std::uint64_t size = file.status().value_or(FileStatus()).size;
  if (!has_bom) return size == 0 || (size <= largest_advised_file && holds_only_ascii(file)) ? windows_1252 : "";
  if (size > 0) return {};
  return advice.charset.ends_with("-bom") ? advice.charset : advice.charset + "-bom";
}

}  // namespace banyan
