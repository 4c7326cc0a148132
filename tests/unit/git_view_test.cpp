#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "git/index_file.h"
#include "git/reftable.h"
#include "git/remotes.h"
#include "git/view/exchange.h"
#include "git/view/private_refs.h"
#include "git/view/views.h"
#include "os/delete_tree.h"

namespace banyan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// A repository and its view, which git is pointed at where a sandbox would mount it.
class GitViewExchange : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "banyan-view-XXXXXX";
    top = fs::canonical(mkdtemp(name.data()));
    private_directory(top / "app");
    layout = {top / "app/.git", top / "views/one", top / "borrowed/app", {{top / "app", ViewAccess::write}}};
    fs::create_directory_symlink(layout.real, private_directory(top / "borrowed") / "app");
    outside("git init -qb main; echo a > a; git add a; git commit -qm first");
  }
  void TearDown() override { delete_tree(top); }

  std::string outside(const std::string& script) const {
    const Environment env{{"PATH", "/usr/bin:/bin"},
                          {"HOME", top},
                          {"EMAIL", "a@example.invalid"},
                          {"GIT_AUTHOR_NAME", "A"},
                          {"GIT_COMMITTER_NAME", "A"}};
    const ProcessResult result = run_process({{"sh", "-ec", script}, top / "app", env});
    EXPECT_EQ(result.status, 0) << script << '\n' << result.err;
    return std::string(trim(result.out));
  }
  std::string inside(const std::string& script) const {
    return outside("export GIT_WORK_TREE=$PWD GIT_DIR=" + layout.inside().string() + "; " + script);
  }

  ExchangeReport exchange(bool at_rest = false) {
    if (!memory) memory.emplace(layout);
    return exchange_view(layout, *memory, {git, [](GitConfigEntry entry) { return entry; }, false, at_rest});
  }

  const CarryingGit git = [this](const fs::path& git_dir) {
    return Git(git_dir, {top, 022, {{"PATH", "/usr/bin:/bin"}}}, run_process);
  };
  fs::path top;
  ViewLayout layout;
  std::optional<ViewMemory> memory;
};

TEST_F(GitViewExchange, ARefThatIsTakenBackAtOnceGoesInsideToo) {
  exchange();
  inside("git tag v1");
  exchange();
  outside("git tag -d v1");
  exchange();
  EXPECT_EQ(inside("git tag"), "");
}

TEST_F(GitViewExchange, AChangeWaitsForTheUsersLockAndIsMergedWithTheirs) {
  exchange();
  inside("echo b > b; git add b");
  outside("touch .git/index.lock");
  EXPECT_THAT(exchange().held_up, HasSubstr("index.lock"));
  outside("rm .git/index.lock; echo c > c; git add c");
  EXPECT_TRUE(exchange().is_complete());
  EXPECT_EQ(outside("git ls-files"), "a\nb\nc");
  EXPECT_EQ(inside("git ls-files"), "a\nb\nc");
}

TEST_F(GitViewExchange, ACommitDoesNotArriveWithoutItsIndex) {
  exchange();
  inside("echo b > b; git add b; git commit -qm second; git branch other");
  outside("touch .git/index.lock");
  EXPECT_THAT(exchange().held_up, HasSubstr("index.lock"));
  EXPECT_EQ(outside("git log -1 --format=%s; git diff --cached; git log -1 --format=%s other"), "first\nsecond");
  outside("rm .git/index.lock");
  EXPECT_TRUE(exchange().is_complete());
  EXPECT_EQ(outside("git log -1 --format=%s; git status --porcelain"), "second");
}

TEST_F(GitViewExchange, ACrashBeforeTheAgreementIsSavedLeavesNoConflictAndNoLock) {
  exchange();
  fs::copy(layout.state / "refs.v1", top / "refs.v1");
  inside("git commit -q --allow-empty -m second");
  exchange();
  fs::rename(top / "refs.v1", layout.state / "refs.v1");
  memory.reset();
  {
    DigestCache cache;
    Side real(layout.real, cache, {});
    const Side::Lock lock(real, "refs/heads/main");
    outside("cp .git/refs/heads/main.lock left");
  }
  inside("mv left .git/refs/heads/main.lock; git commit -q --amend --allow-empty -m amended");
  EXPECT_TRUE(exchange().notices.empty());
  EXPECT_EQ(outside("git log --format=%s --branches; find .git -name '*.lock'"), "amended\nfirst");
}

TEST_F(GitViewExchange, AnIndexOrARefThatWouldHarmTheRepositoryIsNotCarried) {
  exchange();
  IndexEntries entries = parse_index(read_file(layout.inside() / "index").value(), 20, nullptr);
  entries.at(0).path = ".git/hooks/pre-commit";
  replace_file(layout.inside() / "index", format_index(entries, 20, 0));
  replace_file(layout.inside() / "refs/heads/main", std::string(40, '1') + '\n');
  EXPECT_THAT(exchange().held_up, HasSubstr("lacks"));
  EXPECT_EQ(outside("git ls-files; git log --format=%s"), "a\nfirst");
}

TEST_F(GitViewExchange, ObjectsLeaveTheViewOnceTheRepositoryHasThem) {
  exchange();
  inside("git commit -q --allow-empty -m packed; git repack -qdl; git commit -q --allow-empty -m loose");
  exchange(true);
  EXPECT_EQ(inside("cd $GIT_DIR; find objects -type f"), "objects/info/alternates");
  EXPECT_EQ(inside("git fsck; git log --format=%s"), "loose\npacked\nfirst");
}

TEST_F(GitViewExchange, WhatIsKeptOfWatchedFoldersNeverHidesAChange) {
  GitViews views(top / "views", [](GitConfigEntry entry) { return entry; });
  const auto after = [&](const std::string& script) {
    outside(script);
    views.open(layout, git, {}, top);
    return inside("cd $GIT_DIR; cat hooks/lib/check; git for-each-ref --format='%(refname:short)'");
  };
  EXPECT_EQ(after("mkdir .git/hooks/lib; echo 1 > .git/hooks/lib/check; git branch x/y"), "1\nmain\nx/y");
  EXPECT_EQ(after("echo 2 1<> .git/hooks/lib/check; git pack-refs --all; git branch -m x/y x/z"), "2\nmain\nx/z");
  // Nothing is reported from inside a folder that moves with the one around it.
  EXPECT_EQ(after("mv .git/hooks old; cp -r old .git/hooks; echo 3 > .git/hooks/lib/check"), "3\nmain\nx/z");
  EXPECT_EQ(after("mv .git real; cp -r real .git; git branch -D x/z; echo 4 > .git/hooks/lib/check"), "4\nmain");
  EXPECT_EQ(after("ln -f a .git/hooks/lib/check"), "a\nmain");
  EXPECT_EQ(after("echo 5 > a; git tag v1"), "5\nmain\nv1");
}

TEST_F(GitViewExchange, OnlyTheUsersRemotesCountAsTheirs) {
  outside("git remote add one https://one.invalid/a; git remote add two https://two.invalid/a");
  exchange();
  inside(
      "git remote rename one first; git remote set-url two https://other.invalid/a; git remote add new "
      "me@new.invalid:a");
  exchange();
  EXPECT_EQ(outside("git remote"), "first\nnew\ntwo");
  EXPECT_THAT(users_remotes(layout.real), ElementsAre(GitConfigEntry{"remote.url", "https://one.invalid/a", "first"}));
}

TEST_F(GitViewExchange, ADirectionsViewOfTheFirstFormatKeepsItsWork) {
  outside("git worktree add -q -b work ../copy; git config user.name Mine; git config core.pager less");
  layout.roots = {{top / "copy", ViewAccess::write}};
  layout.direction = ViewedDirection{"d1", "app", layout.real / "worktrees/copy", "refs/heads/work", "refs/heads/main"};
  outside(R"(view=../views/one; mkdir -p $view/git/refs/heads $view/git/objects
    git for-each-ref --format='%(objectname) %(refname)' | tee $view/shown.v1 > $view/git/packed-refs
    cp .git/HEAD $view/git; cp .git/config $view/git/mainline-config
    printf '[include]\npath = mainline-config\n[extensions]\npreciousObjects = true\n[user]\nname = Inside\n' > $view/git/config
    for name in side work; do git commit-tree -p main -m $name main: > $view/git/refs/heads/$name; done)");
  EXPECT_TRUE(exchange().notices.empty());
  EXPECT_EQ(outside("git log -1 --format=%s work; git config user.name; git branch --list side"), "work\nMine");
  EXPECT_EQ(inside("git log -1 --format=%s side; git config user.name; git config core.pager"), "side\nInside\nless");
  EXPECT_THAT(inside("git config --list"), Not(HasSubstr("precious")));
  EXPECT_EQ(private_refs(layout).size(), 1);
}

TEST_F(GitViewExchange, TheMainlineWaitsForADirectionsViewOnlyIfThatHasSomethingToCarryOut) {
  outside("git worktree add -q -b work ../copy");
  layout.direction = ViewedDirection{"d1", "app", layout.real / "worktrees/copy", "refs/heads/work", "refs/heads/main"};
  GitViews views(top / "none", [](GitConfigEntry entry) { return entry; });
  views.open(layout, git, {}, top);
  const auto exchange_for_mainline = [&] {
    views.exchange_within([&] { return std::vector{top / "app"}; }, git, true);
  };
  // An exchange hears of its own writes.
  for (int round = 0; round < 3; ++round) exchange_for_mainline();

  outside("git commit -q --allow-empty -m second");
  exchange_for_mainline();
  EXPECT_EQ(inside("git log -1 --format=%s main"), "first");
  views.exchange(layout, git, true);
  EXPECT_EQ(inside("git log -1 --format=%s main"), "second");

  for (int round = 0; round < 3; ++round) exchange_for_mainline();
  inside("git update-ref refs/heads/work $(git commit-tree -p main -m inside main:)");
  exchange_for_mainline();
  EXPECT_EQ(outside("git log -1 --format=%s work"), "inside");
}

TEST(GitConfigEdit, AllElseStaysAsItIsWritten) {
  const std::string text = "\xEF\xBB\xBF[a \"x\"] k = 1 # one\r\n; mine\r\n[b]\r\n\tk = 2\\\n3\r\n[c]\nk";
  EXPECT_EQ(with_git_setting(text, "a.k", "x", {"#", "\"\n"}),
            "\xEF\xBB\xBF[a \"x\"]\n\tk = \"#\"\n\tk = \"\\\"\\n\"\n; mine\r\n[b]\r\n\tk = 2\\\n3\r\n[c]\nk\n");
  EXPECT_THAT(with_git_setting(text, "b.k", "", {}), testing::EndsWith("; mine\r\n[c]\nk\n"));
  EXPECT_THAT(with_git_setting(text, "b.new", "", {"1"}), HasSubstr("3\r\n\tnew = 1\n[c]"));
  EXPECT_THAT(with_git_setting(text, "b.k", "y\"", {"1"}), testing::EndsWith("k\n[b \"y\\\"\"]\n\tk = 1\n"));
}

TEST(ReftableWriter, ATableOfManyBlocksReadsBack) {
  const std::string id(64, 'a');
  ReftableContents contents{{{"HEAD", "ref: refs/heads/0"}}};
  contents.last_update = 2;
  for (int number = 0; number < 2000; ++number) {
    const std::string name = "refs/heads/" + std::to_string(number);
    contents.refs[name] = id;
    contents.logs[name][2] = fmt::format("{0} {0} A B <a@b> 1700000000 -0730\tcommit: x", id);
  }
  const ReftableContents found = parse_reftables({format_reftable(contents, 1, 32)});
  EXPECT_EQ(found.refs, contents.refs);
  EXPECT_EQ(found.logs, contents.logs);
}

}  // namespace
}  // namespace banyan
