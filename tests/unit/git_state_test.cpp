#include "checkpointing.h"

namespace banyan {
namespace {

using testing::Contains;

class GitHistory : public Checkpointing {
 protected:
  void SetUp() override {
    Checkpointing::SetUp();
    shell(
        "seq 20 > a; mkdir d; echo b > d/b; git add -A; git commit -qm one; echo c > c; git add c; git commit -qm two");
  }

  /// As git itself tells it.
  std::string git_state() const {
    return shell(
        R"(cat .git/HEAD .git/info/exclude; git for-each-ref; git stash list --format='%H %gs'; git ls-files -stv
      git --no-optional-locks status; git --no-optional-locks diff --stat)");
  }

  void expect_taken_back(const std::string& script) {
    SCOPED_TRACE(script);
    const std::string state = git_state();
    const Picture files = picture();
    EXPECT_FALSE(revert([&] { shell(script); }).git.empty());
    EXPECT_EQ(git_state(), state);
    EXPECT_EQ(picture(), files);
    EXPECT_EQ(shell("git fsck --strict --no-dangling 2>&1"), "");
  }

  std::string head() const { return shell("git rev-parse HEAD"); }
};

TEST_F(GitHistory, EachKindOfChangeIsTakenBack) {
  shell(
      R"(git branch topic/x; git tag -am v1 v1; git switch -qc side HEAD~; echo other > c; git add c; git commit -qm side
    git switch -q main; for n in 1 2; do echo $n >> a; git stash -q; done; git pack-refs --all
    echo staged > s; git add s; echo later > s; touch i; git add -N i; git update-index --assume-unchanged d/b)");
  for (const char* script : {
           "git add -A",
           "git commit -qam more",
           "git commit -q --amend -m other",
           "git switch -qc new; git commit -qam more",
           "git checkout -q --detach",
           "git branch -qD side; git tag -d v1; git stash drop -q stash@{1}",
           "git branch -qD topic/x; git branch topic",
           "git branch -m main trunk",
           "git reflog expire --expire=now --all",
           "git rm -qf --cached i; git stash -q",
           "git reset -q --hard; git merge side || true",
           "git reset -q --hard; git rebase side || true",
           "git update-index --no-assume-unchanged d/b",
           "echo a >> .git/info/exclude",
           "rm -rf .git/objects/*",
           "git commit -q --allow-empty -m lost; rm -rf .git/objects/*",
           "echo junk > .git/index",
           "rm .git/HEAD",
           "rm -rf .git",
           "rm -rf .git; git init -q; git add -A; git commit -qm fresh",
       }) {
    expect_taken_back(script);
  }
  expect_taken_back(R"(git reset -q --hard HEAD~; git branch -qD side; git stash clear
    git reflog expire --expire=now --all; git gc -q --prune=now)");
}

TEST_F(GitHistory, GitIsAskedOnceForTheSameCommits) {
  const Checkpoint before = create();
  shell("git commit -q --allow-empty -m three");
  const Checkpoint after = create();
  int calls = 0;
  CaptureSource counting = source_;
  counting.git = [&](const fs::path& directory) {
    ++calls;
    return source_.git(directory);
  };
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(engine_->git_changes(counting, before, after).at(0).commits.at(0).subject, "three");
  }
  EXPECT_EQ(calls, 1);
}

TEST_F(GitHistory, EveryFormatOfTheIndexIsRead) {
  for (const char* format : {"update-index --index-version 4", "update-index --split-index",
                             "update-index --no-split-index; git sparse-checkout set --sparse-index other"}) {
    shell(fmt::format("git {}; echo more >> a; git add a; git rm -q --cached --ignore-unmatch c", format));
    expect_taken_back("echo n > n; git add n c; git rm -qf a");
  }
  shell("rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm long");
  expect_taken_back("echo n > n; git add n; git commit -qm n; git gc -q --prune=now");
}

TEST_F(GitHistory, AnIndexOfVersion4StaysOne) {
  shell("mkdir far; touch far/$(printf %0200d 1) far/x; git add .; git update-index --index-version 4");
  expect_taken_back("echo n > n; git add n; git rm -qf a");
  shell("test $(od -An -j7 -N1 -tu1 .git/index) = 4");
}

TEST_F(GitHistory, AStoppedRebaseComesBackWithWhatItStashed) {
  shell(R"(git switch -qc side HEAD~; echo other > c; git add c; git commit -qm side; echo mine >> a
    git rebase --autostash main || true)");
  expect_taken_back(
      "git rebase --abort; git checkout -q .; git reflog expire --expire=now --all; git gc -q --prune=now");
  shell("git add c; git rebase --continue");
  EXPECT_THAT(read("repo/a"), HasSubstr("mine"));
}

TEST_F(GitHistory, WhatGitDoesByItselfIsNoChange) {
  shell(
      "git clone -q . ../../other; git remote add origin ../../other; git -C ../../other commit -q --allow-empty -m "
      "theirs");
  const Checkpoint before = create();
  shell(
      "touch a; git status; git fetch -q; git gc -q; git worktree add -q ../../elsewhere; git -C ../../elsewhere "
      "commit -q --allow-empty -m x");
  EXPECT_TRUE(engine_->same_state(before, create()));
}

TEST_F(GitHistory, WhatWasStagedSinceStaysStaged) {
  revert([&] { shell("echo turn >> a; git add a"); }, [&] { shell("echo mine > mine; git add mine"); });
  EXPECT_EQ(shell("git status --porcelain"), "A  mine\n");
}

TEST_F(GitHistory, ABranchNeverMovesPastALaterOrAPushedCommit) {
  shell("git init -q --bare ../../remote; git remote add origin ../../remote; git push -q origin main; git branch old");
  for (const char* later :
       {"git commit -q --allow-empty -m mine", "git push -q origin main", "git push -q origin main:review"}) {
    SCOPED_TRACE(later);
    std::string tip;
    const RestorePlan plan = revert([&] { shell("echo $$ > c; git commit -qam turn; git branch -qD old"); },
                                    [&] { tip = shell(std::string(later) + "; git rev-parse HEAD"); });
    EXPECT_THAT(plan.notices, Contains(HasSubstr("Only files are restored")));
    EXPECT_EQ(head(), tip);
    EXPECT_EQ(shell("cat c; git branch --list old"), "c\n  old\n");
  }
}

TEST_F(GitHistory, CommitsThatOnlyArrivedFromARemoteAreNoObstacle) {
  shell(R"(git clone -q . ../../other; git remote add origin ../../other; git commit -q --allow-empty -m unpushed
    git -C ../../other commit -q --allow-empty -m theirs)");
  const std::string tip = head();
  for (const char* script : {"git pull -q --rebase origin main", "git reset -q --hard origin/main"}) {
    revert([&] { shell(script); });
    EXPECT_EQ(head(), tip) << script;
  }
  revert([&] { shell("git commit -q --allow-empty -m turn; git push -q origin main:review; git fetch -q"); });
  EXPECT_EQ(shell("git log -1 --format=%s"), "turn\n");
}

TEST_F(GitHistory, APackThatSurvivesGetsBackWhatSaysThatItIsPartial) {
  shell("git gc -q; for pack in .git/objects/pack/*.pack; do touch ${pack%.pack}.promisor; done");
  revert([&] { shell("rm .git/objects/pack/*.promisor"); });
  EXPECT_EQ(shell("ls .git/objects/pack | grep -c promisor"), "1\n");
}

TEST_F(GitHistory, BranchesMoveBackInAllRepositoriesOrInNone) {
  shell("cd ../plain; git init -q; git commit -q --allow-empty -m first");
  revert([&] { shell("git commit -q --allow-empty -m turn; git -C ../plain commit -q --allow-empty -m turn"); },
         [&] { shell("git -C ../plain commit -q --allow-empty -m mine"); });
  EXPECT_EQ(shell("git log -1 --format=%s"), "turn\n");
}

TEST_F(GitHistory, ABareFolderWithItsWorktreesIsNeverTakenForFiles) {
  shell("cd ../plain; git clone -q --bare ../repo .bare; echo 'gitdir: ./.bare' > .git; git worktree add -q main");
  const std::string tip = head();
  const RestorePlan plan = revert([&] { shell("cd ../plain/main; echo turn > c; git commit -qam turn"); });
  EXPECT_THAT(labels_of(plan.steps), ElementsAre("plain:main/c"));
  revert([&] { shell("cd ../plain; rm -rf .bare .git main"); });
  EXPECT_EQ(shell("cd ../plain/main; git fsck --no-dangling; git status --porcelain; git rev-parse HEAD"), tip);
}

TEST_F(GitHistory, ARepositoryThatATurnMadeOrMovedGoesBack) {
  shell("git clone -q . vendor; git -C vendor commit -q --allow-empty -m unpushed; echo vendor > .gitignore");
  expect_taken_back("git clone -q . copy; git init -q --bare bare; git worktree add -q tree; mv vendor moved");
  expect_taken_back("git clean -qffdx");
  EXPECT_EQ(shell("git -C vendor log -1 --format=%s"), "unpushed\n");
  revert([&] { shell("git init -q new"); }, [&] { shell("git -C new commit -q --allow-empty -m mine"); });
  EXPECT_EQ(shell("git -C new log -1 --format=%s"), "mine\n");
}

TEST_F(GitHistory, ARestoreBringsBackWhatHasGoneAndDropsNoCommit) {
  shell("git branch old");
  const std::string tip = head();
  const Checkpoint start = create();
  shell(
      "git branch -qD old; git reset -q --hard HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now; git "
      "branch new");
  restore(start);
  EXPECT_EQ(shell("git status --porcelain; git rev-parse HEAD; git branch"), tip + "* main\n  new\n  old\n");
  shell("git commit -q --allow-empty -m mine");
  restore(start);
  EXPECT_EQ(shell("git log -1 --format=%s"), "mine\n");
}

TEST_F(GitHistory, ALockOfGitsStopsAllOfIt) {
  const Checkpoint before = create();
  shell("echo turn > c; git commit -qam turn");
  const RestorePlan plan = engine_->plan_revert(source_, {{before, create()}}, {});
  write("repo/.git/index.lock", "");
  EXPECT_THAT([&] { engine_->apply(plan, {}); }, testing::ThrowsMessage<Error>(HasSubstr("index.lock")));
  EXPECT_EQ(shell("cat c; git log -1 --format=%s; ls .git/*.lock"), "turn\nturn\n.git/index.lock\n");
}

TEST_F(GitHistory, OnlyTheTurnsLinesGo) {
  revert([&] { shell("sed -i s/^2$/turn/ a"); }, [&] { shell("sed -i s/^19$/mine/ a; chmod +x a"); });
  EXPECT_EQ(read("repo/a"), shell("seq 20 | sed s/^19$/mine/; test -x a"));
}

TEST_F(GitHistory, TheCommitsOfATurnAreListedAndThoseThatItFetchedAreNot) {
  shell(
      "git clone -q . ../../other; git remote add origin ../../other; git -C ../../other commit -q --allow-empty -m "
      "theirs");
  const Checkpoint before = create();
  shell("git pull -q origin main; git commit -q --allow-empty -m ours; git push -q origin main:review");
  const auto changes = engine_->git_changes(source_, before, create());
  ASSERT_EQ(changes.size(), 1);
  EXPECT_THAT(changes[0].commits, ElementsAre(testing::Field(&NewCommit::subject, "ours")));
}

}  // namespace
}  // namespace banyan
