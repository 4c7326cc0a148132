#include "prompt/mention.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "prompt/front_matter.h"

namespace banyan {
namespace {

using testing::ElementsAre;

Mention path_in(std::string root, std::string path, std::optional<LineRange> lines = {}) {
  return {MentionKind::path, std::move(root), std::move(path), lines};
}

TEST(Mentions, TakeEachForm) {
  const std::vector<std::pair<std::string, Mention>> forms{
      {"@/lib/cart.ts", path_in("", "lib/cart.ts")},
      {"see (@web:/lib/cart.ts).", path_in("web", "lib/cart.ts")},
      {"@/a.ts's use", path_in("", "a.ts")},
      {"@/app/[id], then", path_in("", "app/[id]")},
      {"@/café/🌳.md?!", path_in("", "café/🌳.md")},
      {"请看@/说明.md。谢谢", path_in("", "说明.md")},
      {"@web:/lib/", path_in("web", "lib/")},
      {"@\"/my notes.md\",", path_in("", "my notes.md")},
      {"@web:\"/a:1\"", path_in("web", "a:1")},
      {"@\"my web\":/a.ts", path_in("my web", "a.ts")},
      {"@\"my web:/a b.ts\":3-4.", path_in("my web", "a b.ts", LineRange{3, 4})},
      {"@/a.ts:7", path_in("", "a.ts", LineRange{7, 7})},
      {"@/a.ts:7:31", path_in("", "a.ts", LineRange{7, 7})},
      {"@/a.ts#L2-L9", path_in("", "a.ts", LineRange{2, 9})},
      {"@/log-2024", path_in("", "log-2024")},
      {"a ` b\n\n@/a.ts ` c", path_in("", "a.ts")},
      {"@git-changes:", {MentionKind::changes}},
      {"@web:git-changes", {MentionKind::changes, "web"}},
      {"@web:3fa9c1d.", {MentionKind::commit, "web", "3fa9c1d"}},
      {"@defaced", {.kind = MentionKind::commit, .target = "defaced", .doubtful = true}},
      {"@update:value", {.root = "update", .target = "value", .doubtful = true}},
  };
  for (const auto& [text, mention] : forms) EXPECT_THAT(find_mentions(text), ElementsAre(mention)) << text;
}

TEST(Mentions, LeaveOtherUsesOfTheSignAlone) {
  for (const char* text : {"ann@example.com", "josé@host:/srv", "git@host:/a.git", "@Override", "@app.route(\"/x\")",
                           "@app.route(\"a:/x\")", "@types/node", "import a from '@/lib/a'", "`@/a.ts`",
                           "``a ` @/a.ts``", "```\n@/a.ts\n\n@/b.ts\n```", "~~~\n@/a.ts", "\\@/a.ts",
                           "@https://example.com/a", "@", "@ /a", "@git-changes-x", "@@ -1 +1 @@"}) {
    EXPECT_THAT(find_mentions(text), testing::IsEmpty()) << text;
  }
}

TEST(Mentions, RefuseAnOpenQuote) { EXPECT_THROW(find_mentions("@web:\"/my notes.md"), Error); }

TEST(Mentions, ReadBackWhatCompletionWrites) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto made_of = [&](const std::vector<std::string>& pieces, std::size_t count) {
    std::string text;
    while (count-- > 0) text += pieces[random() % pieces.size()];
    return text;
  };
  const std::vector<std::string> in_names{"a",  "7", " ", ".",  "é", "🌳", "。", "`",
                                          "'s", "(", "]", "\\", "@", "#L", "-",  ","};
  std::vector<std::string> in_paths = in_names;
  in_paths.insert(in_paths.end(), {"/b", ":", "\"", "\n", "git-changes"});
  for (int round = 0; round < 5000; ++round) {
    const std::string root = made_of(in_names, random() % 4);
    const std::string path = made_of(in_paths, random() % 7);
    if (path.starts_with('/')) continue;
    const std::string written = path_mention(root, path);
    ASSERT_THAT(find_mentions("(see " + written + "), too"), ElementsAre(path_in(root, path))) << written;
    ASSERT_THAT(find_mentions(written + ":2-3"), ElementsAre(path_in(root, path, LineRange{2, 3}))) << written;
    ASSERT_EQ(unfinished_mention("see " + written).value_or(UnfinishedMention()).text,
              (root.empty() ? "/" : root + ":/").append(path));
  }
}

TEST(FrontMatter, TakesPatternsAsEditorsWriteThem) {
  for (const std::string keys :
       {"globs: *.ts,src/*.{js,jsx}", "globs: [*.ts, src/*.{js,jsx}]  # web", "globs: \"*.ts\", \"src/*.{js,jsx}\"",
        "paths: [\"*.ts\", \"src/*.{js,jsx}\"]", "paths:\n  - *.ts\n  - src/*.{js,jsx}"}) {
    const Document document = parse_document("---\ndescription: Use: it's best\n" + keys + "\n---\nBody\n");
    EXPECT_EQ(document.paths, std::vector<std::string>({"*.ts", "src/*.{js,jsx}"})) << keys;
    EXPECT_EQ(document.description, "Use: it's best");
    EXPECT_EQ(document.body, "Body");
  }
}

TEST(FrontMatter, TellsAHorizontalRuleFromBrokenKeys) {
  EXPECT_EQ(parse_document("---\nBe kind.\n---\nAlways.").body, "---\nBe kind.\n---\nAlways.");
  for (const char* text : {"---\npaths: a\n", "---\npaths: [a\n---\n", "---\nalwaysApply: often\n---\n"}) {
    EXPECT_THROW(parse_document(text), Error) << text;
  }
}

}  // namespace
}  // namespace banyan
