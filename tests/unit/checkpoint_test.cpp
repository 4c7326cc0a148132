#include <sys/stat.h>

#include <random>

#include "checkpoint/packing.h"
#include "checkpointing.h"

namespace banyan {
namespace {

class RandomCheckpoints : public Checkpointing, public testing::WithParamInterface<unsigned> {
 protected:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  fs::path random_path() {
    fs::path path = work_ / pick({"repo", "plain", "plain/inner"});
    for (auto depth = 1 + (random_() % 3); depth > 0; --depth) {
      if (fs::is_symlink(path)) break;
      path /= pick({"a", "a.b", "b", "-é\n\xFF *"});
    }
    return path;
  }

  void change_something() {
    std::error_code impossible;  // such as a directory beneath a file
    const fs::path path = random_path();
    const auto action = random_() % 10;
    if (action >= 7 || (action < 3 && fs::is_symlink(path))) fs::remove_all(path, impossible);
    if (action != 9) fs::create_directories(path.parent_path(), impossible);
    if (action < 3 || action == 7) {
      // In place and of one size, so that often not even the times differ.
      std::ofstream(path, std::ios::binary) << pick<std::string>({"one\n", "two\n", "a\r\nb", {"\0\1\2\3", 4}, ""});
    } else if (action == 3) {
      fs::create_symlink(pick({"a", "../b", "/nowhere"}), path, impossible);
    } else if (action == 4 && !fs::is_symlink(path)) {
      chmod(path.c_str(), fs::is_directory(path) ? pick({0700, 0755, 02775}) : pick({0600, 0644, 0755, 0444}));
    } else if (action == 5 || action == 6) {
      fs::rename(path, random_path(), impossible);
    } else if (action == 8) {
      fs::create_directory(path, impossible);
    }
  }

  std::mt19937 random_{GetParam()};
};

TEST_P(RandomCheckpoints, EveryRestoreReproducesTheTree) {
  std::vector<std::pair<Checkpoint, Picture>> history;
  for (int round = 0; round < 25; ++round) {
    SCOPED_TRACE(round);
    for (auto changes = 1 + (random_() % 12); changes > 0; --changes) {
      change_something();
      if (random_() % 3 == 0) engine_->capture(source_);
    }
    if (random_() % 10 == 0) restart();
    if (random_() % 10 == 0) engine_->collect_garbage();
    history.emplace_back(create(), picture());
    if (random_() % 2 == 0) continue;

    const auto [target, expected] = history[random_() % history.size()];
    const RestoreReport report = restore(engine_->get(target.id));
    ASSERT_EQ(picture(), expected);
    ASSERT_THAT(labels_of(report.skipped), IsEmpty());
    const Checkpoint restored = engine_->capture(source_);
    ASSERT_TRUE(same_files(restored, target));
    if (random_() % 2 == 0) continue;

    engine_->apply(engine_->plan_revert(source_, {{report.previous, restored}}, {}), {});
    ASSERT_EQ(picture(), history.back().second);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomCheckpoints, testing::Range(1U, 7U));

TEST_F(Checkpointing, WhatWasNotCoveredIsNotTakenForAbsent) {
  source_.limits.one_file = 10;
  write("plain/.gitignore", "cache/\n");
  write("plain/cache/pyvenv.cfg", "rebuildable");
  write("plain/big", "over the limit");
  const Checkpoint before = create();
  EXPECT_THAT(before.notices, ElementsAre(HasSubstr("plain:big")));
  write("plain/.gitignore", "");
  write("plain/big", "small");
  const RestorePlan plan = engine_->plan_restore(source_, before);
  EXPECT_THAT(labels_of(plan.steps), ElementsAre("plain:.gitignore"));
  EXPECT_THAT(labels_of(plan.skipped), ElementsAre("plain:big", "plain:cache"));
}

TEST_F(Checkpointing, AFolderThatIsRebuildableNowOnlyGetsBackWhatIsMissing) {
  write("plain/out/edited", "old");
  write("plain/out/deleted", "old");
  const Checkpoint before = create();
  write("plain/.gitignore", "out/\n*.o\n");
  write("plain/out/pyvenv.cfg", "");
  write("plain/out/edited", "new");
  write("plain/out/added", "new");
  write("plain/new/a.o", "new");
  write("plain/new/a.c", "new");
  fs::remove(work_ / "plain/out/deleted");
  restore(before);
  EXPECT_EQ(read("plain/out/deleted"), "old");
  EXPECT_EQ(read("plain/new/a.c"), "(absent)");
  for (const char* path : {"plain/out/edited", "plain/out/added", "plain/new/a.o"}) EXPECT_EQ(read(path), "new");
}

TEST_F(Checkpointing, OneOfTheFirstFormatRestoresAndDeletesNothingThatItDidNotCover) {
  std::optional<ObjectBatch> batch(engine_->objects());
  Packer tree(1);
  const auto add_entry = [&](std::string_view name, EntryKind kind, std::string_view content) {
    const ObjectId id = batch->add(content);
    tree.text(name).number(static_cast<std::uint64_t>(kind)).number(0644).number(content.size()).text(id.raw());
  };
  add_entry(".env", EntryKind::file, "old");
  add_entry(".gitignore", EntryKind::file, ".env\n*.db\nnotes/\n");
  add_entry("a", EntryKind::file, "old");
  add_entry("dev.db", EntryKind::ignored, "");
  add_entry("notes", EntryKind::ignored, "");
  Packer body(1);
  body.number(1)
      .text("repo")
      .text((work_ / "repo").native())
      .text(batch->add(tree.bytes()).hex())
      .number(1)
      .text("")
      .text("");
  batch->commit();
  batch.reset();
  database_.execute("INSERT INTO checkpoints VALUES (1, 'c-old', 0, '', '', 'manual', '', ?, '')", {body.bytes()});

  write("repo/.gitignore", ".env\n*.db\nnotes/\n");
  for (const char* name : {".env", "a", "b", "dev.db", "later.db", "notes/plan"})
    write(std::string("repo/") + name, "new");
  git({"commit", "--quiet", "--allow-empty", "--message", "Later"});
  engine_->collect_garbage();
  const Checkpoint old = engine_->get("c-old");
  const Checkpoint present = create();
  for (const RestorePlan& plan :
       {engine_->plan_restore(source_, old), engine_->plan_revert(source_, {{old, present}}, {})}) {
    EXPECT_THAT(labels_of(plan.steps), ElementsAre("repo:.env", "repo:a", "repo:b"));
    EXPECT_THAT(plan.git_steps, IsEmpty());
  }
  restore(old);
  EXPECT_EQ(shell("cat .env a dev.db later.db notes/plan; git log --format=%s"), "oldoldnewnewnewLater\n");
}

TEST_F(Checkpointing, TheCapOnARootSparesTrackedAndHeldFiles) {
  source_.limits.one_root = 2500;
  write("repo/tracked", std::string(5000, 't'));
  write("repo/work", std::string(1000, 'w'));
  git({"add", "tracked"});
  EXPECT_THAT(create().notices, IsEmpty());
  write("repo/work", std::string(1000, 'x'));
  for (const char* name : {"repo/junk1", "repo/junk2", "repo/junk3"}) write(name, std::string(900, 'j'));
  EXPECT_THAT(create().notices, ElementsAre(HasSubstr(": repo:junk2, repo:junk3.")));
  fs::remove(work_ / "repo/junk1");
  fs::remove(work_ / "repo/work");
  EXPECT_THAT(create().notices, IsEmpty());
}

TEST_F(Checkpointing, ARevertKeepsLaterEditsAndReportsOverlap) {
  for (const char* name : {"repo/a", "repo/b", "plain/c"}) write(name, "old");
  const Checkpoint before = create();
  for (const char* name : {"repo/a", "repo/b", "repo/new/d"}) write(name, "turn");
  const Checkpoint after = create();
  EXPECT_THAT(labels_of(engine_->diff(before, after)), ElementsAre("repo:a", "repo:b", "repo:new/d"));
  for (const char* name : {"repo/b", "plain/c", "repo/new/e"}) write(name, "later");
  git({"commit", "--quiet", "--allow-empty", "--message", "Later"});
  git({"pack-refs", "--all"});

  const RestorePlan plan = engine_->plan_revert(source_, {{before, after}}, {});
  EXPECT_THAT(labels_of(plan.conflicts), ElementsAre("repo:b"));
  EXPECT_THAT(plan.notices, ElementsAre(HasSubstr("HEAD has moved in repo")));
  EXPECT_THROW(engine_->apply(plan, {}), Error);
  const auto report =
      engine_->apply(engine_->plan_revert(source_, {{before, after}}, {.except = {work_ / "repo/b"}}), {});
  EXPECT_THAT(labels_of(report.restored), ElementsAre("repo:a", "repo:new/d"));
  EXPECT_EQ(read("repo/a"), "old");
  for (const char* name : {"repo/b", "plain/c", "repo/new/e"}) EXPECT_EQ(read(name), "later");
}

TEST_F(Checkpointing, OnePathComesBackWithItsDirectories) {
  write("plain/x/y/a", "a");
  write("plain/x/y/b", "b");
  const Checkpoint before = create();
  fs::remove_all(work_ / "plain/x");
  EXPECT_THAT(labels_of(restore(before, {.only = {work_ / "plain/x/y/a"}}).restored), ElementsAre("plain:x/y/a"));
  EXPECT_EQ(read("plain/x/y/a"), "a");
  EXPECT_EQ(read("plain/x/y/b"), "(absent)");
}

TEST_F(Checkpointing, WhatChangesAfterThePlanStays) {
  for (const char* name : {"plain/edited", "plain/deleted", "plain/dir/file"}) write(name, "old");
  const Checkpoint before = create();
  write("plain/edited", "new");
  write("plain/added", "new");
  fs::remove(work_ / "plain/deleted");
  fs::remove(work_ / "plain/dir/file");
  const RestorePlan plan = engine_->plan_restore(source_, before);
  for (const char* name : {"plain/edited", "plain/deleted", "plain/added"}) write(name, "own");
  fs::remove(work_ / "plain/dir");
  fs::create_directory(work_ / "outside");
  fs::create_symlink("../outside", work_ / "plain/dir");
  const Picture expected = picture();
  const RestoreReport report = engine_->apply(plan, {});
  EXPECT_EQ(report.skipped.size(), 4);
  EXPECT_THAT(labels_of(report.restored), IsEmpty());
  EXPECT_EQ(picture(), expected);
}

TEST_F(Checkpointing, MissingDataStopsARestoreBeforeAnyChange) {
  write("repo/a", "old a");
  write("plain/b", "old b");
  const Checkpoint before = create();
  write("repo/a", "new");
  write("plain/b", "new");
  const RestorePlan plan = engine_->plan_restore(source_, before);
  engine_->objects().collect_garbage([] { return ObjectSet{ObjectId::of("old a"), ObjectId::of("new")}; });
  const Picture expected = picture();
  EXPECT_THAT([&] { engine_->apply(plan, {}); }, testing::ThrowsMessage<Error>(HasSubstr("nothing was restored")));
  EXPECT_EQ(picture(), expected);
  EXPECT_THROW(engine_->diff(before, plan.present), Error);
}

TEST_F(Checkpointing, CollectionKeepsWhatIsSavedOrStillHeld) {
  write("plain/a", "dropped");
  engine_->remove({create().id});
  write("plain/a", "held");
  {
    const Checkpoint unsaved = engine_->capture(source_);
    engine_->collect_garbage();
    EXPECT_FALSE(engine_->objects().has(ObjectId::of("dropped")));
    EXPECT_TRUE(engine_->objects().has(ObjectId::of("held")));
  }
  engine_->collect_garbage();
  EXPECT_FALSE(engine_->objects().has(ObjectId::of("held")));
  create();
  EXPECT_TRUE(engine_->objects().has(ObjectId::of("held")));
}

}  // namespace
}  // namespace banyan
