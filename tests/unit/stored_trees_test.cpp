#include "git/objects/stored_trees.h"

#include "beside_git.h"

namespace banyan {
namespace {

class ObjectsAtHand : public BesideGit {};

TEST_P(ObjectsAtHand, RandomEditsGiveGitsTreesAndDifferences) {
  std::mt19937 random(5);
  std::string tree = shell("git rev-parse HEAD^{tree}");
  for (int round = 0; round < 40; ++round) {
    const GitEntries edits = random_edits(random);
    const Git git = with_files();
    const std::string edited = StoredTrees(git).with(tree, edits);
    const ScratchIndex index(only_git(), top / ".git", tree);
    set_index_entries(index.git(), edits);
    ASSERT_EQ(edited, index.write_tree());
    ASSERT_EQ(listed(tree_changes(git, tree, edited)), listed(tree_changes(only_git(), tree, edited)));
    if (round % 10 == 0) {
      EXPECT_EQ(StoredTrees(only_git()).with(tree, edits), edited);
    }
    tree = edited;
    shell(fmt::format("git update-ref HEAD $(git commit-tree -p HEAD -m next {})", tree));
    // With deltas on bases that are named by offset, and by id.
    if (round % 8 == 7) shell(fmt::format("git -c repack.useDeltaBaseOffset={} repack -qadf", round % 16 == 7));
  }
  EXPECT_EQ(calls, 0);
}

TEST_P(ObjectsAtHand, FilesGetTheEntriesThatGitAddGivesThem) {
  shell(
      R"(mkdir d; printf 'x\r\n' > d/kept; echo 1 > tool; echo 1 > gone; chmod +x tool; git add .; git commit -qm files
           git config core.fileMode false; echo '* text=auto' > .gitattributes
           printf 'y\r\n' | tee d/kept d/new; echo 2 > tool; chmod -x tool; rm gone; ln -s d link)");
  const Git git = with_files();
  const std::string tree = tree_of(git, shell("git rev-parse HEAD"));
  const GitEntries entries =
      entries_of_files(git, top / ".git", tree, {".gitattributes", "d/kept", "d/new", "gone", "link", "tool"});
  const std::string edited = StoredTrees(git).with(tree, entries);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(shell("git add -A; git write-tree"), edited);
  EXPECT_EQ(shell(fmt::format("git fsck --strict --no-dangling {}", temporary_commit(git, edited, {}))), "");
}

TEST_P(ObjectsAtHand, WhatIsForgedReplacedOrBorrowedIsLeftToGit) {
  shell("echo 1 > a; git add a; git commit -qm second");
  const std::string first = shell("git rev-parse HEAD~");
  const std::string second = shell("git rev-parse HEAD");
  const auto file_of = [](const std::string& id) { return fmt::format(".git/objects/{:.2}/{}", id, id.substr(2)); };
  EXPECT_TRUE(is_ancestor(with_files(), first, second));
  EXPECT_EQ(calls, 0);
  EXPECT_FALSE(is_ancestor(with_files(), second, first));

  shell(fmt::format("git replace {} {}; git pack-refs --all; rm -rf .git/refs/replace", first, second));
  EXPECT_EQ(tree_of(with_files(), first), shell("git rev-parse HEAD^{tree}"));
  shell(fmt::format("git replace -d {}; rm -rf .git/refs/replace", first));

  shell("mv .git/objects lent; mkdir -p .git/objects/info; echo $PWD/lent > .git/objects/info/alternates");
  EXPECT_FALSE(object_at_hand(with_files(), second));
  EXPECT_EQ(paths_of(tree_changes(with_files(), first, second)), std::vector<std::string>{"a"});

  shell(fmt::format("rm -r .git/objects; mv lent .git/objects; cp -f {} {}", file_of(first), file_of(second)));
  EXPECT_TRUE(object_at_hand(with_files(), first));
  EXPECT_FALSE(object_at_hand(with_files(), second));
}

INSTANTIATE_TEST_SUITE_P(Hashes, ObjectsAtHand, testing::Values("sha1", "sha256"));

}  // namespace
}  // namespace banyan
