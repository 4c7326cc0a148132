#include "git/objects/stored_trees.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "git/trees.h"
#include "os/delete_tree.h"

namespace banyan {
namespace {

/// Banyan's own reading and writing of objects, beside git's. The parameter is the repository's hash.
class ObjectsAtHand : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "banyan-trees-XXXXXX";
    top = fs::canonical(mkdtemp(name.data()));
    shell(fmt::format("git init -qb main --object-format={}; git commit -q --allow-empty -m first", GetParam()));
  }
  void TearDown() override { delete_tree(top); }

  Environment env() const {
    return {{"PATH", "/usr/bin:/bin"},
            {"HOME", top},
            {"EMAIL", "a@example.invalid"},
            {"GIT_AUTHOR_NAME", "A"},
            {"GIT_COMMITTER_NAME", "A"}};
  }
  std::string shell(const std::string& script) const {
    const ProcessResult result = run_process({{"sh", "-ec", script}, top, env()});
    EXPECT_EQ(result.status, 0) << script << '\n' << result.err;
    return std::string(trim(result.out));
  }
  Git only_git() const { return {top, {top, 022, env()}, run_process}; }
  Git with_files() {
    const auto counting = [this](const Command& command, const RunOptions& options) {
      ++calls;
      return run_process(command, options);
    };
    return Git(top, {top, 022, env()}, counting).with_object_files(top / ".git");
  }

  static std::string listed(const std::vector<TreeChange>& changes) {
    std::string text;
    for (const auto& [path, before, after] : changes)
      text += fmt::format("{} {} {} {} {}\n", path, before.mode, before.id, after.mode, after.id);
    return text;
  }

  fs::path top;
  int calls = 0;
};

TEST_P(ObjectsAtHand, RandomEditsGiveGitsTreesAndDifferences) {
  // Names that sort differently as files and as folders.
  const std::vector<std::string> names{"a", "a.b", "a-", "a0", "b"};
  const std::vector<std::string> modes{"100644", "100755", "120000", "160000"};
  const std::vector<std::string> blobs{shell("echo 1 | git hash-object -w --stdin"),
                                       shell("echo 2 | git hash-object -w --stdin")};
  std::mt19937 random(5);
  std::string tree = shell("git rev-parse HEAD^{tree}");
  for (int round = 0; round < 40; ++round) {
    GitEntries edits;
    for (int count = 0; count < 6; ++count) {
      std::string path = names[random() % names.size()];
      while (random() % 2 == 0) path += '/' + names[random() % names.size()];
      const auto is_in_the_way = [&](const auto& other) { return paths_overlap(other.first, path); };
      if (std::ranges::any_of(edits, is_in_the_way)) continue;
      edits[path] = random() % 4 == 0 ? GitEntry{} : GitEntry{modes[random() % modes.size()], blobs[random() % 2]};
    }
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
