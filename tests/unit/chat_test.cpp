#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

#include "agent/acp_messages.h"
#include "base/ids.h"
#include "base/line_diff.h"
#include "base/text.h"
#include "chat/chat_details.h"
#include "chat/chat_search.h"
#include "chat/replay.h"
#include "store/database.h"
#include "store/migrations.h"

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

class StoredChat : public testing::Test {
 protected:
  StoredChat() { database_.execute("PRAGMA foreign_keys = OFF"); }
  ~StoredChat() override { fs::remove_all(directory_); }

  void append(const std::vector<Event>& events) {
    for (const Event& event : events) transcript_.append(event);
  }

  const fs::path directory_ = private_directory(fs::temp_directory_path() / new_id('t'));
  Database database_{directory_ / "store.db"};
  Transcript transcript_{database_, "s"};
};

TEST_F(StoredChat, AReplayNamesEachToolCallOnceWithItsLastState) {
  append({{.type = EventType::prompt, .text = "Fix it"},
          {.type = EventType::thought, .text = "private"},
          {.type = EventType::tool_call, .tool = {.id = "1", .title = "Edit"}},
          {.type = EventType::text, .text = "Done"},
          {.type = EventType::tool_call, .tool = {"1", "Edit a.ts", "edit", "failed"}},
          {.type = EventType::prompt, .text = "The present one"}});
  EXPECT_EQ(replay_of(transcript_), "User: Fix it\n\nAgent: \n[Tool call, failed: Edit a.ts]\nDone");
}

TEST_F(StoredChat, AReplayKeepsTheEndOfALongConversationAndSaysSo) {
  append(std::vector<Event>(10, {.type = EventType::prompt, .text = "Go"}));  // 19 bytes each
  append({{.type = EventType::text, .text = "ééééé the end"}, {.type = EventType::prompt, .text = "The present one"}});
  const std::string text = replay_of(transcript_, 11);
  EXPECT_THAT(text, HasSubstr("The first " + human_size(196) + " are left out"));
  EXPECT_THAT(text, EndsWith("\néé the end"));
  EXPECT_EQ(valid_utf8(text), text);
}

TEST_F(StoredChat, AReplayLeavesOutWhatEachRewindAbandoned) {
  append({{.type = EventType::prompt, .text = "One"},
          {.type = EventType::steer, .text = "Briefly"},
          {.type = EventType::prompt, .text = "Two"},
          {.type = EventType::prompt, .text = "Three"},
          {.type = EventType::rewind, .to = 4},
          {.type = EventType::prompt, .text = "Four"},
          {.type = EventType::rewind, .to = 3},
          {.type = EventType::prompt, .text = "The present one"}});
  EXPECT_EQ(replay_of(transcript_), "User: One\n\nAgent: \n\nUser: Briefly\n\nAgent:");
}

TEST_F(StoredChat, OfTheFirstReleaseIsFoundAndOrderedByItsLastPrompt) {
  const fs::path file = directory_ / "old.db";
  {
    Database old(file, migrations().first(15), "");
    old.execute(
        "INSERT INTO sessions (id, kind, workspace, workspace_name, workspace_file, forked_from, primary_root, "
        "active_root, boundary, sandboxed, created_at) VALUES ('s', 'chat', '', '', '', '', 0, 0, '', 1, 50)");
    old.execute(R"(INSERT INTO events (session, seq, type, time, body) VALUES
      ('s', 1, 'prompt', 70, '{"type": "prompt", "text": "Birds?"}'),
      ('s', 2, 'text', 80, '{"type": "text", "text": "A king"}'),
      ('s', 3, 'text', 90, '{"type": "text", "text": "fisher"}'))");
  }
  Database database(file);
  EXPECT_THAT(search_chats(database, "kingfisher BIRD"), testing::ElementsAre("s"));
  const ChatDetails details(database, "s");
  EXPECT_EQ(details.used_at(), 70);
  EXPECT_EQ(details.title(), "Birds?");
  EXPECT_EQ(details.unseen(), Attention::idle);
}

TEST_F(StoredChat, ATurnFoldsToItsAnswerItsPathsAndWhatWaits) {
  append({{.type = EventType::prompt, .text = "Fix it"},
          {.type = EventType::text, .text = "Looking"},
          {.type = EventType::tool_call, .tool = {.id = "1", .input = R"({"file_path": "a.ts"})"}}});
  append(std::vector<Event>(40, {.type = EventType::text, .text = "."}));
  append({{.type = EventType::permission_request, .request = "r-1", .tool = {.id = "2", .diffs = {{"b.ts"}}}},
          {.type = EventType::permission_request, .request = "r-2"},
          {.type = EventType::permission_answer, .request = "r-1"}});
  const FoldedTurn open = transcript_.turn_after(0);
  EXPECT_EQ(open.answer, std::string(40, '.'));
  EXPECT_THAT(open.named_paths, testing::ElementsAre("a.ts", "b.ts"));
  EXPECT_THAT(open.waiting, testing::ElementsAre(testing::Field(&Event::request, "r-2")));
  EXPECT_FALSE(open.end);

  transcript_.end_turn({.outcome = EventOutcome::cancelled});
  append({{.type = EventType::prompt, .text = "Next"}, {.type = EventType::text, .text = "Later"}});
  const FoldedTurn ended = transcript_.turn_after(0);
  EXPECT_EQ(ended.answer, open.answer);
  EXPECT_TRUE(ended.waiting.empty());
  EXPECT_EQ(ended.end.value().outcome, EventOutcome::cancelled);
  EXPECT_EQ(transcript_.turn_after(ended.last_seq).prompt, "Next");
}

TEST(StoredEvents, AreReadBackWhole) {
  for (const char* stored :
       {R"({"type":"permission_request","seq":2,"time":3,"request":"r","options":[{"id":"a","name":"A","kind":"k"}],
            "tool":{"id":"1","title":"T","kind":"edit","status":"pending","input":"i","output":"o","locations":[],"diffs":[
              {"path":"a","old_text":"x","new_text":"y"},{"path":"b","old_text":"","new_text":"","too_large":true}]}})",
        R"({"type":"turn_end","seq":4,"time":5,"text":"t","hint":"h","outcome":"failed","changes":{
            "turn":7,"before":"c-1","after":"c-2","count":1,"notices":["n"],"text":"Changed",
            "roots":[{"root":"api","count":1,"files":[{"root":"api","path":"a","label":"api:a","status":"added",
              "covered":false,"ignored":true,"before":null,"after":{"kind":"too large","mode":"644","size":9}}]}],
            "git":[{"repository":"api","commits":[{"id":"1","subject":"S"}],"staged_paths":2,"stashes_added":["s"],
              "refs":[{"name":"HEAD","before":null,"after":"1"}],"stashes_dropped":[],
              "lines":[{"status":"commit","text":"1 S"}]}]}})"}) {
    EXPECT_EQ(json_of(from_json<Event>(parse_json(stored))), parse_json(stored));
  }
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
