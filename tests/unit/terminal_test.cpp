#include <gmock/gmock.h>

#include <fstream>

#include "base/mapped.h"
#include "base/text.h"
#include "cli/chat_status.h"
#include "cli/edit_view.h"
#include "cli/image_input.h"
#include "cli/prompt_draft.h"
#include "in_process.h"
#include "tty/markdown_stream.h"
#include "tty/menu.h"

namespace banyan {
namespace {

using testing::ElementsAre;
using KeyKind = Keystroke::Kind;

Strings unstyled(const StyledLines& lines) {
  return mapped(lines, [](const StyledLine& line) { return line.encoded(false); });
}

Strings rendered_in_pieces(std::string_view source, std::size_t piece, std::size_t columns = 30) {
  MarkdownStream stream;
  StyledLines lines;
  for (std::size_t at = 0; at < source.size(); at += piece)
    append_lines(lines, stream.add(source.substr(at, piece), columns));
  append_lines(lines, stream.finish());
  return unstyled(lines);
}

TEST(TerminalMarkdown, IsTheSameHoweverItWasCut) {
  const std::string source =
      "Títle\n=====\n\nSome **bold** words that are too many for one line, and [a link](http://x.example).\n\n"
      "1. first\n   - inner `code`\n\n2. second\n\n```js\n  keep(  this );\n\n```\n"
      "| a | b |\n|---|--:|\n| 日本 | 100 |\n\n> quoted\n\nend";
  const Strings expected{"Títle",
                         "",
                         "Some bold words that are too",
                         "many for one line, and a link",
                         "(http://x.example).",
                         "",
                         "1. first",
                         "   - inner code",
                         "2. second",
                         "",
                         "  keep(  this );",
                         "",
                         "",
                         "a    │   b",
                         "─────┼────",
                         "日本 │ 100",
                         "",
                         "│ quoted",
                         "",
                         "end"};
  for (std::size_t piece = 1; piece <= source.size(); ++piece)
    ASSERT_EQ(rendered_in_pieces(source, piece), expected) << piece;
}

TEST(TerminalMarkdown, LetsNoControlCharacterThrough) {
  EXPECT_THAT(rendered_in_pieces("a\033[2J &#27;]0;x\rb\n", 3), ElementsAre("a\\x1b[2J \\x1b]0;x\\x0db"));
}

TEST(TerminalMarkdown, LosesNoLineOfALongBlock) {
  std::string code;
  for (int line = 0; line < 500; ++line) code += "# " + std::string(100, 'x') + '\n';
  EXPECT_EQ(join(rendered_in_pieces("```\n" + code + "```\n", 5000), "\n") + '\n', code);
  EXPECT_THAT(join(rendered_in_pieces(std::string(3000, '>') + " deep\n", 5000), ""), testing::EndsWith("deep"));
}

TEST(TerminalKeys, AreDecodedHoweverTheyArrive) {
  KeyDecoder decoder;
  std::vector<std::pair<KeyKind, std::string>> keys;
  for (const char byte : std::string_view("é\033[A\033[99;9~\033[200~a\r\n\033[Ab\033[201~\r\033")) {
    decoder.add({&byte, 1});
    while (const auto key = decoder.next()) keys.emplace_back(key->kind, key->text);
  }
  EXPECT_THAT(keys, ElementsAre(std::pair(KeyKind::editing, "é"), std::pair(KeyKind::up, "\033[A"),
                                std::pair(KeyKind::paste, "a\n\033[Ab"), std::pair(KeyKind::enter, "\r")));
  EXPECT_EQ(decoder.next(true).value().kind, KeyKind::escape);
}

TEST(TerminalFooter, KeepsTheCursorInSight) {
  const FooterRows laid = lay_out({{{"one"}, {"two"}}, {"> "}, "日本語x\nend", 9}, 8, 3);
  EXPECT_THAT(unstyled(laid.rows), ElementsAre("> 日本語", "x", "  end"));
  EXPECT_EQ(std::pair(laid.cursor_row, laid.cursor_column), std::pair(1UL, 0UL));
}

TEST(TerminalMenu, TakesNoOtherTextForAnAnswer) {
  Menu menu{.entries = {{"Allow", "", {"y"}}, {"Reject"}, {.name = "Why", .takes_text = true}}, .pointed = 0};
  EXPECT_EQ(menu.chosen("Y"), 0);
  EXPECT_EQ(menu.chosen("2"), 1);
  for (const char* text : {"y not", "1 2", "12"}) EXPECT_EQ(menu.chosen(text), 2) << text;
  menu.press({KeyKind::up}, "");
  EXPECT_EQ(menu.text_in("y"), "y");
  menu.entries.pop_back();
  EXPECT_EQ(menu.chosen("y not"), std::nullopt);
}

TEST(TerminalEdits, AreNumberedOnlyWhereTheirPlaceIsKnown) {
  const auto shown = [](const char* before, const char* after, std::optional<std::string> file, bool made = false) {
    return unstyled(EditInFile{FileDiff{"f", before, after}, std::move(file), made}.lines(80));
  };
  const Strings placed{"  f  +1 -1", "  1  a", "  2 -x = 1", "  2 +x = 2", "  3  b"};
  EXPECT_EQ(shown("= 1", "= 2",
                  "\xEF\xBB\xBF"
                  "a\r\nx = 1\r\nb\r\n"),
            placed);
  EXPECT_EQ(shown("= 1", "= 2", "a\nx = 2\nb\n", true), placed);
  EXPECT_THAT(shown("x", "y", "x\nx\n"), ElementsAre(testing::HasSubstr("more than once"), "  -x", "  +y"));
  EXPECT_THAT(shown("x", "y", std::nullopt), ElementsAre("  f  +1 -1", "  -x", "  +y"));
  EXPECT_THAT(shown("", "new\n", "precious\n"), ElementsAre("  f  +1 -1", "  1 -precious", "  1 +new"));
}

TEST(TerminalStatus, DropsTheLeastTellingFirst) {
  ChatState state;
  state.agent = "claude";
  state.title = "Rename the field";
  state.usage = {.context_used = 50, .context_size = 200, .session = {.input_tokens = 1500}};
  const ListedChat chat{.workspace = "shop", .direction = "pay"};
  const auto line = [&](std::size_t columns) {
    return status_line(chat, state, Approval::all, columns).encoded(false);
  };
  EXPECT_THAT(line(160), testing::StartsWith(
                             "── shop/pay · claude · approve all · context 25% · 1.5k tokens · Rename the field ──"));
  EXPECT_EQ(line(42), "── shop/pay · approve all · context 25% ──");
}

class TerminalDraft : public InProcess {
 protected:
  PromptDraft draft_{caller, {}, [](const std::string&) { return std::nullopt; }};
};

TEST_F(TerminalDraft, TakesADropInEachSpellingAndNothingElse) {
  const fs::path folder = private_directory(path("my pics"));
  const std::string image = folder / "it's.png";
  std::ofstream(image) << "\x89PNG\r\n\x1a\n";
  std::ofstream(folder / "fake.png") << "text";
  const std::string above = folder.parent_path();
  for (const std::string& text :
       {image + '\n', '"' + image + "\" ", above + "/my\\ pics/it\\'s.png", '\'' + above + "/my pics/it'\\''s.png'",
        "file://" + above + "/my%20pics/it%27s.png"}) {
    EXPECT_THAT(dropped_images(text, caller), ElementsAre(image)) << text;
  }
  for (const std::string& text :
       {"see " + image, (folder / "fake.png").string(), std::string("/dev/zero"), std::string()})
    EXPECT_THAT(dropped_images(text, caller), testing::IsEmpty()) << text;
}

TEST_F(TerminalDraft, SendsALongPasteWholeAndKeepsWhatWasTypedMeanwhile) {
  const std::string pasted(5000, 'p');
  draft_.edit({KeyKind::paste, pasted});
  draft_.attach("", "bytes");
  EXPECT_LT(draft_.typed().size(), 50);
  const DraftedPrompt sent = draft_.take();
  EXPECT_EQ(sent.text, pasted + " [Image 1]");
  draft_.edit({KeyKind::editing, "x"});
  draft_.restore({"refused [Image 1]", {"i-stored", "i-unlabelled"}});
  const DraftedPrompt again = draft_.take();
  EXPECT_EQ(again.text, "refused [Image 1] [Image 2]\nx");
  EXPECT_THAT(again.images, ElementsAre("i-stored", "i-unlabelled"));
}

}  // namespace
}  // namespace banyan
