#include <gtest/gtest.h>

#include "turn/guard/git_verdict.h"
#include "turn/guard/project_controls.h"
#include "turn/guard/turn_history.h"

namespace banyan {

TEST(Guard, KnowsEachAgentsAndEditorsFilesAtAnyDepth) {
  for (const char* path : {".claude/settings.json", "a/b/.mcp.json", ".codex/config.toml", ".gemini/settings.json",
                           ".qwen/settings.json", "opencode.jsonc", ".opencode/plugins/a/b.ts", "a/.vscode/tasks.json",
                           ".cursor/hooks.json", ".zed/settings.json", "a.code-workspace", ".lefthook-local.yml"}) {
    EXPECT_TRUE(is_project_control(path)) << path;
  }
  for (const char* path : {"CLAUDE.md", ".claude/skills/a/SKILL.md", ".vscode/extensions.json", "settings.json",
                           ".github/workflows/ci.yml", ".opencode/package.json", "lefthook.yml"}) {
    EXPECT_FALSE(is_project_control(path)) << path;
  }
}

TEST(Guard, SettingsThatRunNothingMayChange) {
  const fs::path local = "/a/.claude/settings.local.json";
  const fs::path editor = "/a/.vscode/settings.json";
  EXPECT_TRUE(differ_in_plain_settings(local, "", R"j({"permissions": {"allow": ["Bash(ls:*)"], "ask": []}})j"));
  EXPECT_TRUE(
      differ_in_plain_settings(editor, R"({"git.path": "a"})",
                               "\xEF\xBB\xBF{\r\n\"git.path\": \"a\", // why\r\n\"editor.tabSize\": 2,} // end"));
  EXPECT_TRUE(differ_in_plain_settings("/a/opencode.json", "{}", R"({"$schema": "a"})"));
  for (const char* text : {R"({"permissions": {"allow": ["Bash"]}})", R"({"hooks": {"Stop": [1]}})",
                           R"({"permissions": {"defaultMode": "bypassPermissions"}})", "{", "[]"}) {
    EXPECT_FALSE(differ_in_plain_settings(local, "{}", text)) << text;
  }
  EXPECT_FALSE(differ_in_plain_settings(local, R"({"permissions": {"deny": ["a"]}})", "{}"));
  EXPECT_FALSE(differ_in_plain_settings(editor, "", "{// a\r\"git.path\": \"a\"\n}"));
}

TEST(Guard, AConfigKeepsItsCommentsAndTheHarmlessPartOfAChange) {
  const ControlVersion before{EntryKind::file, 0644, "# mine\n[core]\n\tpager = less\n[branch \"a\"]\n\tremote = o\n"};
  const ControlVersion after{EntryKind::file, 0644,
                             "[core]\n\tpager = evil\n[branch \"b\\\"\"]\n\tdescription = \" #x\"\n"};
  const ControlVersion kept = harmless_config("/a/config", before, after);
  EXPECT_EQ(kept.bytes,
            "# mine\n[core]\n\tpager = less\n[branch \"a\"]\n[branch \"b\\\"\"]\n\tdescription = \" #x\"\n");
  EXPECT_EQ(harmless_config("/a/config", before, kept), kept);
  EXPECT_TRUE(with_config_changes(kept.bytes, kept.bytes, after.bytes).ends_with("[core]\n\tpager = evil\n"));
}

TEST(Guard, AMergeOfOthersVersionsIsNotTheTurnsOwn) {
  const std::vector<std::string> versions{"a\nb,\nc\n", "A\nb,\nc\n", "a\nb,\nC\n"};
  EXPECT_TRUE(follows_from("A\r\nb,\r\nC\r\n", versions));
  EXPECT_TRUE(follows_from("<<<<<<< HEAD\na\n=======\nA\n>>>>>>> x\nb\nc\n", versions));
  EXPECT_FALSE(follows_from("A\nb\nC\nnew\n", versions));
  EXPECT_FALSE(follows_from("A\nC\n", versions));
  EXPECT_FALSE(follows_from("c\nb,\na\n", {versions[0]}));
}

TEST(Guard, OnlyTheHookThatLfsWritesPassesForIt) {
  const auto with_message = [](const std::string& message) {
    return "#!/bin/sh\ncommand -v git-lfs >/dev/null 2>&1 || { echo >&2 \"" + message +
           "\"; exit 2; }\ngit lfs pre-push \"$@\"\n";
  };
  EXPECT_TRUE(is_lfs_hook(with_message("\\nIt is not installed.\\n")));
  EXPECT_FALSE(is_lfs_hook(with_message("$(evil)")));
  EXPECT_FALSE(is_lfs_hook(with_message("a\"; }; evil; { echo \"b")));
  EXPECT_FALSE(is_lfs_hook(with_message("a") + "evil\n"));
}

}  // namespace banyan
