#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "agent/acp_messages.h"
#include "base/text.h"
#include "chat/replay.h"
#include "cli/line_diff.h"

namespace banyan {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

std::string marked_diff(std::string_view before, std::string_view after, std::size_t context) {
  std::string text;
  for (const DiffLine& line : diff_lines(before, after, context)) {
    text += std::array{' ', '-', '+', '~'}.at(static_cast<std::size_t>(line.kind));
    text.append(line.text) += '|';
  }
  return text;
}

TEST(LineDiff, KeepsContextAndMarksGaps) {
  EXPECT_EQ(marked_diff("a\nb\nc\nd\ne\nf\ng\n", "a\nB\nc\nd\ne\nf\nG\n", 1), " a|-b|+B| c|~| f|-g|+G|");
  EXPECT_EQ(marked_diff("a\r\nb\r\n", "a\r\nc\r\n", 1), " a|-b|+c|");
  EXPECT_EQ(marked_diff("", "new", 1), "+new|");
  EXPECT_EQ(marked_diff("same\n", "same\n", 1), "");
}

TEST(LineDiff, ShowsARewrittenFileAsRemovedAndThenAdded) {
  std::string before;
  std::string after;
  for (int line = 0; line < 3000; ++line) {
    before += "old\n";
    after += "new\nnewer\n";
  }
  const auto lines = diff_lines(before, after, 1);
  ASSERT_EQ(lines.size(), 9000);
  EXPECT_EQ(lines[2999].kind, DiffLine::Kind::removed);
  EXPECT_EQ(lines[3000].kind, DiffLine::Kind::added);
}

TEST(LineDiff, HoldsBothTexts) {
  std::mt19937 random(1);
  const auto some_lines = [&] {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) text += {static_cast<char>('a' + (random() % 3)), '\n'};
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    const std::string before = some_lines();
    const std::string after = some_lines();
    if (before == after) continue;
    std::string old_side;
    std::string new_side;
    for (const DiffLine& line : diff_lines(before, after, 100)) {
      if (line.kind != DiffLine::Kind::added) old_side.append(line.text) += '\n';
      if (line.kind != DiffLine::Kind::removed) new_side.append(line.text) += '\n';
    }
    ASSERT_EQ(old_side, before);
    ASSERT_EQ(new_side, after);
  }
}

TEST(Replay, NamesEachToolCallOnceWithItsLastState) {
  const std::vector<Event> history{{.type = EventType::prompt, .text = "Fix it"},
                                   {.type = EventType::thought, .text = "private"},
                                   {.type = EventType::tool_call, .tool = {.id = "1", .title = "Edit"}},
                                   {.type = EventType::text, .text = "Done"},
                                   {.type = EventType::tool_call, .tool = {"1", "Edit a.ts", "edit", "failed"}}};
  Replay replay;
  for (const Event& event : history) replay.add(event);
  EXPECT_EQ(replay.finish(), "User: Fix it\n\nAgent: \n[Tool call, failed: Edit a.ts]\nDone");
}

TEST(Replay, KeepsTheEndOfALongConversationAndSaysSo) {
  Replay replay(11);
  for (int turn = 0; turn < 10; ++turn) replay.add({.type = EventType::prompt, .text = "Go"});  // 19 bytes each
  replay.add({.type = EventType::text, .text = "ééééé the end"});
  const std::string text = replay.finish();
  EXPECT_THAT(text, HasSubstr("The first " + human_size(196) + " are left out"));
  EXPECT_THAT(text, EndsWith("\néé the end"));
  EXPECT_EQ(valid_utf8(text), text);
}

TEST(AcpMessages, ReadsModelsInEitherForm) {
  AgentControls controls;
  merge_selectors(controls,
                  parse_json(R"({"models": {"currentModelId": "a", "availableModels": [{"modelId": "a"}]}})"));
  EXPECT_EQ(controls.model.current, "a");
  EXPECT_EQ(controls.model.config_id, "");

  merge_selectors(controls, parse_json(R"({"configOptions": [{"id": "m", "category": "model", "type": "select",
    "currentValue": "c", "options": [{"group": "g", "options": [{"value": "b"}, {"value": "c"}]}]}]})"));
  EXPECT_EQ(controls.model.config_id, "m");
  ASSERT_EQ(controls.model.choices.size(), 2U);
  EXPECT_EQ(controls.model.choices[1].id, "c");
}

}  // namespace
}  // namespace banyan
