#include "files/edit.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "files/text_file.h"

namespace banyan {
namespace {

class EditProperty : public testing::Test {
 protected:
  std::size_t below(std::size_t count) { return random_() % count; }

  std::string some_text(std::size_t most) {
    // The space keeps "é€€" out, whose Windows-1252 bytes are valid UTF-8 too.
    const std::vector<std::string> pieces{"a", "b", " ", "é", "€ ", "\n", "\n"};
    std::string text;
    for (std::size_t count = below(most + 1); count > 0; --count) text += pieces[below(pieces.size())];
    return text;
  }

  /// Whole characters of the text; empty now and then.
  std::string part_of(std::string_view text) {
    text.remove_prefix(utf8_prefix(text, below(text.size() + 1)).size());
    return std::string(utf8_prefix(text, 1 + below(8)));
  }

  static std::string replace_each(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
    return text;
  }

  std::string with_mixed_ends(std::string_view text) {
    std::string bytes;
    for (const char byte : text) bytes += byte == '\n' && below(2) == 0 ? "\r\n" : std::string(1, byte);
    return bytes;
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(EditProperty, EditingASavedFileEqualsSavingTheEditedText) {
  const std::vector<std::function<std::string(const std::string&)>> forms{
      [](const std::string& text) { return text; },
      [](const std::string& text) { return "\uFEFF" + replace_each(text, "\n", "\r\n"); },
      [](const std::string& text) { return replace_each(text, "\n", "\r"); },
      [](const std::string& text) { return Charset(windows_1252).encode(replace_each(text, "\n", "\r\n")); },
      [](const std::string& text) { return Charset("UTF-16LE").encode("\uFEFF" + replace_each(text, "\n", "\r\n")); },
      [](const std::string& text) { return Charset("UTF-16BE").encode("\uFEFF" + text); },
  };
  for (int round = 0; round < 3000; ++round) {
    const std::string text = some_text(10) + "\néa" + some_text(10);
    const Edit edit{part_of(text), some_text(4), true};
    if (edit.old_text.empty() || edit.old_text == edit.new_text) continue;
    const std::string expected = replace_each(text, edit.old_text, edit.new_text);
    const auto& save = forms[below(forms.size())];
    ASSERT_EQ(apply_edit(save(text), edit, "file").bytes, save(expected)) << text << '|' << edit.old_text;
    ASSERT_EQ(TextFile(save(text)).rewritten(expected), save(expected)) << text;
  }
}

TEST_F(EditProperty, BytesAroundTheEditedLinesStayInAMixedFile) {
  for (int round = 0; round < 3000; ++round) {
    const std::string before = with_mixed_ends(some_text(10) + "\xE9\n");
    const std::string after = with_mixed_ends("é" + some_text(10) + "\xFF");
    const Edit edit{"<" + some_text(6) + ">\n", "(" + some_text(6) + ")\n"};
    const std::string middle = with_mixed_ends(edit.old_text);
    const std::string bytes = std::string(before).append(middle).append(after);
    const std::string edited = apply_edit(bytes, edit, "file").bytes;
    ASSERT_TRUE(edited.starts_with(before) && edited.ends_with(after)) << bytes;
    ASSERT_EQ(TextFile(edited).text(), replace_each(TextFile(bytes).text(), edit.old_text, edit.new_text));
  }
}

TEST_F(EditProperty, WritingBackWhatWasReadChangesNoByte) {
  constexpr std::string_view alphabet = "ab\r\r\n\n\xC3\xA9\x81\xE9";
  for (int round = 0; round < 5000; ++round) {
    std::string bytes;
    for (std::size_t count = below(16); count > 0; --count) bytes += alphabet[below(alphabet.size())];
    const TextFile file(bytes);
    ASSERT_EQ(file.rewritten(file.text()), bytes);
  }
}

}  // namespace
}  // namespace banyan
