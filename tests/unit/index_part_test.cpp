// Git's work on a part of an index must come out as its work on the whole.
#include <gmock/gmock.h>

#include "beside_git.h"
#include "direction/merge/index_hold.h"
#include "git/changes.h"
#include "git/index_image.h"

namespace banyan {
namespace {

class IndexParts : public BesideGit {
 protected:
  void check_out(const std::string& from, const std::string& to) {
    const Git git = with_files();
    const std::vector<TreeChange> changes = tree_changes(git, from, to);
    IndexHold(top / ".git").change_part(git, top, {}, changes, [&](const Git& held) {
      check_out_changes(held, changes);
    });
  }

  /// Commits what the script changes, and goes back to the commit before. Returns both.
  std::pair<std::string, std::string> prepare_change(const std::string& script) const {
    const std::string from = shell("git add -A; git commit -qm before; git rev-parse HEAD");
    const std::string to = shell(script + "; git add -A; git commit -qm after; git rev-parse HEAD");
    shell("git reset -q --hard HEAD~");
    return {from, to};
  }

  IndexImage image() const { return IndexImage::read(top / ".git", blobs[0].size() / 2); }
};

TEST_P(IndexParts, RandomCheckoutsLeaveTheIndexAndTheFilesOfTheirTrees) {
  std::mt19937 random(7);
  std::string tree = shell("git rev-parse HEAD^{tree}");
  for (int round = 0; round < 30; ++round) {
    const Git git = with_files();
    const std::string edited = StoredTrees(git).with(tree, random_edits(random));
    check_out(std::exchange(tree, edited), edited);
    // Git takes a folder's tree from the index's cache, unless that is marked as unknown.
    ASSERT_EQ(shell("git write-tree"), edited);
    ASSERT_EQ(shell("git diff-files --name-only --ignore-submodules; git ls-files --others"), "");
  }
  shell("git fsck --no-dangling");
}

TEST_P(IndexParts, RandomEntriesAreStagedAsGitStagesThemWithoutStartingIt) {
  std::mt19937 random(8);
  std::string tree = shell("git read-tree HEAD; git write-tree");
  for (int round = 0; round < 30; ++round) {
    const Git git = with_files();
    const std::string edited = StoredTrees(git).with(tree, random_edits(random));
    IndexHold(top / ".git").change_part(git, top, tree_changes(git, std::exchange(tree, edited), edited), {}, nullptr);
    ASSERT_EQ(shell("git write-tree"), edited);
  }
  EXPECT_EQ(calls, 0);
}

TEST_P(IndexParts, EachKindOfIndexKeepsItsKindAndTheRestOfItsEntries) {
  shell("mkdir d; for name in a b d/c d/e; do echo $name > $name; done");
  const auto [from, to] = prepare_change("echo more >> d/c; git rm -q d/e");
  const std::string kind =
      "head -c 8 .git/index | od -An -tx1; grep -aoE 'link|UNTR' .git/index; git ls-files -v a b n";
  for (const char* options :
       {"--index-version 2", "--skip-worktree a", "--index-version 4", "--split-index", "--untracked-cache"}) {
    SCOPED_TRACE(options);
    shell(fmt::format("rm .git/index; git reset -q --hard; echo n > n; git add -N n; git update-index {}", options));
    shell("git update-index --assume-unchanged b");
    const std::string before = shell("set +e; " + kind);
    check_out(from, to);
    EXPECT_EQ(shell("set +e; " + kind), before);
    EXPECT_EQ(shell("git status --porcelain"), "M  d/c\nD  d/e\n A n");
  }
}

TEST_P(IndexParts, AnEditStopsTheCheckoutAndAttributesThatAreOnlyStagedApply) {
  shell("mkdir d; echo '* text eol=crlf' > .gitattributes; printf 'a\\r\\n' > d/a");
  const auto [from, to] = prepare_change("printf 'b\\r\\n' > d/a");
  const std::string index = shell("cp -p d/a kept; echo edited > d/a; cksum .git/index");
  EXPECT_THROW(check_out(from, to), Error);
  EXPECT_EQ(shell("cat d/a; cksum .git/index"), "edited\n" + index);
  shell("git checkout d/a; rm .gitattributes");
  check_out(from, to);
  EXPECT_EQ(read_file(top / "d/a"), "b\r\n");
}

TEST_P(IndexParts, AnEditInTheSecondOfTheIndexStaysVisible) {
  shell("git config core.trustCtime false; echo 1 > a; echo 1 > b");
  const auto [from, to] = prepare_change("echo 2 > b");
  shell("touch -d @1000 a; git add a; touch -d @1000 .git/index; echo 3 > a; touch -d @1000 a");
  check_out(from, to);
  EXPECT_EQ(shell("git status --porcelain b; git status --porcelain a"), "M  b\n M a");
}

TEST_P(IndexParts, FilesThatAreProvedUnchangedNeedNotBeReadAgain) {
  shell("echo 1 > a; echo 1 > b");
  const auto [from, to] = prepare_change("echo 2 > b");
  shell("touch -d @1000 a b; git add a b; touch -d @1000.5 .git/index");
  check_out(from, to);
  EXPECT_GT(image().modified_ns(), 2000'000'000'000);
}

TEST_P(IndexParts, AStatusNeedsOnlyThePartOfItsPaths) {
  shell(R"(mkdir -p d/deep e; for name in a b c d/deep/f d/g e/h; do echo $name > $name; done
           echo '*.txt text' > d/.gitattributes; echo 1 > d/t.txt; git add .; git commit -qm files
           echo 2 > a; git rm -q --cached b; rm c d/.gitattributes; mkdir c; echo 3 > c/new; echo 4 > d/g; git add d/g
           printf '1\r\n' > d/t.txt; rm -r e; echo 5 > e; git update-index --index-version 4)");
  for (const std::string path : {"a", "b", "c", "c/new", "d", "d/deep/f", "d/t.txt", "e", "e/h", "missing"}) {
    const IndexEntries part = image().part_for({path});
    EXPECT_LT(part.size(), 5);
    const std::string index = format_index(part, blobs[0].size() / 2, INT64_MAX);
    EXPECT_TRUE(read_status_with_index(only_git(), {path}, index, {}, StatusPart::whole).entries ==
                read_status(only_git(), {path}).entries)
        << path;
  }
}

INSTANTIATE_TEST_SUITE_P(Hashes, IndexParts, testing::Values("sha1", "sha256"));

}  // namespace
}  // namespace banyan
