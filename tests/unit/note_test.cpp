#include "workspace/note.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace banyan {
namespace {

std::string random_markdown(std::mt19937& random) {
  constexpr std::array pieces{"\n",
                              "\n",
                              "\r\n",
                              "\r",
                              " ",
                              "# Title",
                              "text",
                              "\xEF\xBB\xBF",
                              "caf\xE9",
                              "é",
                              "<!-- a comment -->",
                              "```",
                              " <!-- banyan:context end -->"};
  std::string text;
  for (auto count = random() % 7; count > 0; --count) text += pieces.at(random() % pieces.size());
  return text;
}

std::optional<std::string> noted(const std::optional<std::string>& content, const std::string& body) {
  return with_note(content, body, "AGENTS.md");
}

}  // namespace

TEST(Note, MountingAndUnmountingLeavesAnyTextByteForByte) {
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    const std::string original = random_markdown(random);
    const auto first = noted(original, "first\n");
    ASSERT_TRUE(first->starts_with(original));
    const auto second = noted(first, "second\nbody\n");
    ASSERT_EQ(second, noted(original, "second\nbody\n"));
    ASSERT_EQ(noted(second, ""), original);
  }
}

TEST(Note, TextAddedAroundTheNoteSurvivesUpdatesAndRemoval) {
  std::mt19937 random(2);
  for (int round = 0; round < 20'000; ++round) {
    const std::string original = random_markdown(random) + "x\n";
    const std::string above = random_markdown(random) + "\n";
    const std::string below = random_markdown(random);
    const auto around = [&](const std::string& middle) { return std::string(above).append(middle).append(below); };
    const auto updated = noted(around(*noted(original, "first\n")), "second\n");
    ASSERT_EQ(updated, around(*noted(original, "second\n")));
    ASSERT_EQ(noted(updated, ""), around(original));
  }
}

TEST(Note, ACreatedFileGoesUnlessSomeoneAddedToIt) {
  const auto created = noted(std::nullopt, "body\n");
  EXPECT_EQ(noted(created, ""), std::nullopt);
  EXPECT_EQ(noted(*created + "mine\n", ""), "mine\n");
  EXPECT_EQ(noted("mine\n" + *created, ""), "mine\n");
  EXPECT_EQ(noted(noted("", "body\n"), ""), "");
}

TEST(Note, RemovalNeverJoinsTwoLines) { EXPECT_EQ(noted(*noted("above", "body\n") + "below", ""), "above\nbelow"); }

}  // namespace banyan
