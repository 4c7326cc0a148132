#include <fcntl.h>

#include "checkpoint/rebuildable.h"
#include "checkpointing.h"

namespace banyan {
namespace {

using testing::Contains;
using IgnoredFiles = Checkpointing;

TEST_F(IgnoredFiles, AreHeldUnlessTheirFolderIsRebuildable) {
  write("repo/.gitignore", "*\n");
  write("repo/.worktreeinclude", "node_modules/patched/*.js\r\n");
  write("repo/package.json", "{}");
  write("repo/odd/CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");
  write("repo/notes/env/pyvenv.cfg", "");
  write("repo/forged/CACHEDIR.TAG", "not a tag");
  source_.rebuildable = {"scratch", "!/dist"};
  const Labels held{"local.yml",     "notes/deep/plan.md", "target/results",   "dist/app.js",
                    "build/tracked", "build/notes",        "coverage/tracked", "node_modules/patched/a.js",
                    "forged/a"};
  const Labels others{"node_modules/a/index.js", "coverage/out", "odd/a", "notes/env/bin/python", "notes/scratch/a"};
  const auto write_all = [&](const std::string& content) {
    for (const auto& group : {held, others}) {
      for (const auto& path : group) write("repo/" + path, content);
    }
  };
  write_all("old");
  create();
  git({"add", "--force", "build/tracked", "coverage/tracked"});
  revert([&] { write_all("new"); });
  for (const auto& path : held) EXPECT_EQ(read("repo/" + path), "old") << path;
  for (const auto& path : others) EXPECT_EQ(read("repo/" + path), "new") << path;
}

TEST_F(IgnoredFiles, OneThatChangedSinceIsLeftAndTheRestGoesBack) {
  write("repo/.gitignore", "*.log\n");
  for (const char* name : {"repo/a", "repo/app.log"}) write(name, "old");
  const RestorePlan plan = revert([&] { shell("echo turn | tee a app.log"); }, [&] { write("repo/app.log", "later"); });
  EXPECT_THAT(labels_of(plan.skipped), ElementsAre("repo:app.log"));
  EXPECT_EQ(read("repo/a"), "old");
  EXPECT_EQ(read("repo/app.log"), "later");
}

TEST_F(IgnoredFiles, ADatabaseGoesBackWithItsLogOrNotAtAll) {
  write("repo/.gitignore", "dev.db*\n");
  const auto work = [&] { write("repo/dev.db-wal", "turn"); };
  for (const char* name : {"repo/dev.db", "repo/dev.db-wal"}) write(name, "old");
  EXPECT_THAT(labels_of(revert(work, [&] { write("repo/dev.db", "later"); }).skipped), ElementsAre("repo:dev.db-wal"));

  write("repo/dev.db-wal", "old");
  Fd writer;
  const RestorePlan plan = revert(work, [&] { writer = open_file(work_ / "repo/dev.db", O_RDWR); });
  ASSERT_THAT(labels_of(plan.skipped), ElementsAre("repo:dev.db-wal"));
  EXPECT_THAT(plan.skipped[0].cause, HasSubstr("dev.db open"));
  writer.close();

  fs::remove(work_ / "repo/dev.db-wal");
  const Checkpoint alone = create();
  for (const char* name : {"repo/dev.db", "repo/dev.db-wal"}) write(name, "new");
  restore(alone, {.only = {work_ / "repo/dev.db"}});
  EXPECT_EQ(read("repo/dev.db"), "later");
  EXPECT_EQ(read("repo/dev.db-wal"), "(absent)");
}

TEST_F(IgnoredFiles, ARestoreDeletesOnlyThoseThatAreNamed) {
  write("repo/.gitignore", "data/\n");
  const Checkpoint before = create();
  write("repo/data/results", "a week");
  EXPECT_THAT(engine_->plan_restore(source_, before).notices, Contains(HasSubstr("repo:data")));
  restore(before, {.only = {work_ / "repo"}});
  EXPECT_EQ(read("repo/data/results"), "a week");
  restore(before, {.only = {work_ / "repo/data"}});
  EXPECT_FALSE(fs::exists(work_ / "repo/data"));
}

TEST_F(IgnoredFiles, ADataSetIsLeftOutWholeAndPushesNothingOut) {
  source_.limits.one_root = 10'000;
  write("repo/.gitignore", "data/\n.env\n");
  for (int n = 0; n < 100; ++n) write(fmt::format("repo/data/{}", n), std::string(1000, 'd'));
  write("repo/.env", "KEY=1");
  write("repo/work", std::string(9000, 'w'));
  EXPECT_THAT(create().notices, ElementsAre(HasSubstr(": repo:data.")));
  EXPECT_THAT(engine_->unheld_in(work_ / "repo"), ElementsAre(work_ / "repo/data"));
  revert([&] { shell("rm .env work"); });
  EXPECT_EQ(read("repo/.env"), "KEY=1");
  EXPECT_EQ(read("repo/work").size(), 9000);
}

TEST_F(IgnoredFiles, WhatATurnMadeTooLargeIsCopiedAndThenTakenBack) {
  source_.limits = {.one_file = 10'000, .one_root = 10'000};
  write("repo/.gitignore", "data/\n");
  write("repo/small", "mine");
  const Picture before = picture();
  Picture after;
  const RestorePlan plan = revert([&] {
    for (const char* name : {"repo/small", "repo/new"}) write(name, std::string(20'000, 'f'));
    for (int n = 0; n < 100; ++n) write(fmt::format("repo/data/{}", n), std::string(1000, 'd'));
    after = picture();
  });
  EXPECT_THAT(labels_of(plan.skipped), IsEmpty());
  EXPECT_EQ(picture(), before);
  engine_->apply(engine_->plan_revert(source_, {{engine_->list({}).front(), create()}}, {}), {});
  EXPECT_EQ(picture(), after);
}

TEST_F(IgnoredFiles, WhatWasNeverHeldIsNotDeletedWhereATurnMovedIt) {
  source_.limits = {.one_file = 10'000, .one_root = 10'000};
  write("repo/model", std::string(20'000, 'm'));
  revert([&] { shell("mv model ../plain"); });
  EXPECT_EQ(read("plain/model").size(), 20'000);
}

TEST_F(IgnoredFiles, ALargeFileCostsOnlyWhatChangesInIt) {
  shell("echo dev.db > .gitignore; head -c 12000000 /dev/urandom > dev.db");
  const std::string original = read("repo/dev.db");
  create();
  const std::uint64_t contents = engine_->objects().usage().contents;
  revert([&] { shell("echo changed | dd of=dev.db bs=1 seek=5000000 conv=notrunc"); },
         [&] { engine_->collect_garbage(); });
  EXPECT_TRUE(read("repo/dev.db") == original);
  EXPECT_LT(engine_->objects().usage().contents, contents + 6);
}

}  // namespace
}  // namespace banyan
