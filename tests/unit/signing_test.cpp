#include <gtest/gtest.h>

#include "direction/merge/commit_messages.h"
#include "signing/payload.h"

namespace banyan {
namespace {

const std::string some_id(40, 'a');
const std::string ada = "Ada <ada@example.org>";
const std::string commit_start = "tree " + some_id + "\nparent " + some_id + "\nauthor Bo <bo@example.org> 1 +0000\n";
const std::string ada_commits = "committer " + ada + " 1700000000 -0500\n";
const std::string tag_start = "object " + some_id + "\ntype commit\ntag v1\n";

std::string subject_of_edits(const std::vector<std::string>& paths) {
  std::vector<TreeChange> changes;
  changes.reserve(paths.size());
  for (const std::string& path : paths) changes.push_back({path, GitEntry{"100644", "1"}, GitEntry{"100644", "2"}});
  return subject_for_changes(changes);
}

}  // namespace

TEST(Payload, NamesTheCommitterOrTheTagger) {
  EXPECT_EQ(signatory_of(commit_start + ada_commits + "\n"), ada);
  EXPECT_EQ(signatory_of(commit_start + ada_commits + "mergetag object x\n committer y\n \n\ncommitter z\n"), ada);
  EXPECT_EQ(signatory_of(tag_start + "tagger " + ada + " 1 +0000\n\nOne\n"), ada);
}

TEST(Payload, AnythingElseIsRefused) {
  const std::vector<std::string> payloads{"",
                                          "\n\n",
                                          "Pay Eve 100\n\n",
                                          commit_start + "\n" + ada_commits,
                                          commit_start + ada_commits,
                                          commit_start + ada_commits + "committer Eve <eve@example.org> 1 +0000\n\n",
                                          commit_start + ada_commits + " and more\n\n",
                                          commit_start + ada_commits + '\n' + '\0',
                                          commit_start + "committer " + ada + " <eve@example.org> 1 +0000\n\n",
                                          commit_start + "committer " + ada + " soon +0000\n\n",
                                          "tree x\nauthor y\n" + ada_commits + "\n",
                                          tag_start + "\n",
                                          tag_start + ada_commits + "\n",
                                          "certificate version 0.1\npusher " + ada + " 1 +0000\n\n"};
  for (const std::string& payload : payloads) {
    EXPECT_EQ(signatory_of(payload), std::nullopt) << payload;
  }
}

TEST(CommitSubject, IsTheGoalOnlyIfThatIsNoPrompt) {
  EXPECT_EQ(subject_in_goal("Fix the total."), "Fix the total");
  EXPECT_EQ(subject_in_goal("fix(cart): round the total\r\n\r\nCan you look?"), "fix(cart): round the total");
  for (const std::string& goal : std::vector<std::string>{
           "", "fix the total", "Can the total be fixed?", "Please fix the total", "Fix @web:/cart.ts",
           "Fix the total. Then test it", "Fix the total\nand the tax", "Fix these:", "Fix " + std::string(70, 'x')}) {
    EXPECT_EQ(subject_in_goal(goal), "") << goal;
  }
}

TEST(CommitSubject, NamesAsMuchAsFitsOnALine) {
  const std::string deep = "packages/frontend/src/components/";
  EXPECT_EQ(subject_of_edits({"a", "b/c", "d"}), "Update a, b/c and d");
  EXPECT_EQ(subject_of_edits({deep + "a.tsx", deep + "b.tsx"}), "Update a.tsx and b.tsx");
  EXPECT_EQ(subject_of_edits({"src/a/" + std::string(70, 'x'), "src/ab/y"}), "Update 2 files in src");
  EXPECT_EQ(subject_of_edits({"two\nlines"}), "Update 1 file");
  EXPECT_EQ(subject_for_changes({{"gone", GitEntry{"100644", "1"}, GitEntry{}}}), "Remove gone");
}

}  // namespace banyan
