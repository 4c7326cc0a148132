// A direction that is made of a spare is compared with one that is made from nothing.
#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "api/services.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/spare/spares.h"
#include "direction/trash.h"
#include "in_process.h"
#include "os/file_times.h"
#include "os/priority.h"
#include "os/process.h"

namespace banyan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class OneRepository : public InProcess {
 protected:
  void SetUp() override {
    write_all("api", {{".gitignore", "node_modules/\n.env\n*.log\n"},
                      {"package.json", "{}"},
                      {"a.txt", "one\ntwo\n"},
                      {"src/b.txt", "b\n"},
                      {"src/c.txt", "c\n"}});
    git("api", {"init", "--quiet"});
    commit("api");
    write_all("api", {{"node_modules/x/index.js", "x"}, {"node_modules/y/index.js", "y"}, {".env", "SECRET=1"}});
    create_shop();
  }

  Answered direction(const std::string& verb, json::object arguments = {}) {
    arguments["no_sandbox"] = true;
    return command("direction." + verb, arguments);
  }

  void commit(const std::string& folder) const {
    git(folder, {"add", "--all"});
    git(folder, {"commit", "--quiet", "--message", "Work"});
  }

  /// Returns the copy of api.
  std::string open(const std::string& name, json::object arguments = {}) {
    arguments["name"] = name;
    return direction("new", arguments)["/projects/0/path"];
  }

  /// The commands that git was started with meanwhile.
  Texts gits_during(const std::function<void()>& work) {
    write("bin/git", fmt::format("#!/bin/sh\necho \"$*\" >> {}\nexec /usr/bin/git \"$@\"\n", path("gits").string()));
    fs::permissions(path("bin/git"), fs::perms::owner_all);
    write("gits", "");
    const std::string usual = std::exchange(caller.env["PATH"], path("bin").string() + ':' + system_search_path);
    work();
    caller.env["PATH"] = usual;
    const std::string log = read("gits");
    const auto lines = split(log, '\n');
    return {lines.begin(), lines.end()};
  }
};

class SpareDirection : public OneRepository {
 protected:
  /// Returns its copy of api.
  std::string make_spare() {
    spare_ = direction("spare", {{"make", true}})["/directory"];
    return spare_ + path("api").string();
  }

  FileTexts files_of(const std::string& copy) const {
    const std::string directory = copy.substr(0, copy.size() - path("api").string().size());
    FileTexts files;
    for (auto [name, shown] : picture(copy)) {
      if (const auto at = shown.find(directory); at != std::string::npos) shown.erase(at, directory.size());
      if (!name.ends_with("/.git")) files[name.substr(copy.size())] = shown;
    }
    files["status"] = git(copy, {"status", "--porcelain", "--ignored"}) + git(copy, {"ls-files", "-t", "--stage"});
    return files;
  }

  void expect_as_if_made_anew(const json::object& arguments = {}) {
    const std::string taken = open("x", arguments);
    EXPECT_TRUE(taken.starts_with(spare_)) << taken;
    const FileTexts files = files_of(taken);
    EXPECT_FALSE(entry_exists(spare_ + "/.banyan-spare"));
    direction("remove", {{"name", "x"}, {"force", true}});
    EXPECT_EQ(files, files_of(open("y", arguments)));
  }

  std::string spare_;
};

TEST_F(SpareDirection, IsNoBranchNorWorktreeNorDirectionAndHoldsNoSecret) {
  const FileTexts repository = picture("api");
  const std::string copy = make_spare();
  EXPECT_EQ(picture("api"), repository);
  EXPECT_EQ(read(copy + "/node_modules/x/index.js"), "x");
  EXPECT_FALSE(entry_exists(copy + "/.env"));
  const Answered listing = direction("list");
  EXPECT_THAT(listing.each("/directions", {"/name"}), IsEmpty());
  EXPECT_THAT(listing.text, testing::ContainsRegex("A spare of [0-9.]+ .B is ready"));
  command_refuses("workspace.create", {{"name", "other"}, {"dirs", json::array{copy}}}, "lies in a spare");
}

TEST_F(SpareDirection, IsTakenWithoutStartingGit) {
  const std::string copy = make_spare();
  EXPECT_THAT(gits_during([&] { EXPECT_EQ(open("x"), copy); }), IsEmpty());
  EXPECT_EQ(git(copy, {"status", "--porcelain", "--branch"}), "## banyan/x");
  EXPECT_THAT(git("api", {"worktree", "list", "--porcelain"}), HasSubstr("worktree " + copy + '\n'));
  EXPECT_THAT(git("api", {"reflog", "banyan/x"}), HasSubstr("Created from"));
  EXPECT_EQ(git("api", {"fsck", "--no-dangling"}), "");
  EXPECT_EQ(read(copy + "/.env"), "SECRET=1");
  EXPECT_EQ(direction("spare")["/state"], "none");
}

TEST_F(SpareDirection, FollowsCommitsAndInstallsAndWritesNothingElse) {
  const std::string copy = make_spare();
  const auto untouched = [&] {
    return std::pair(try_followed_status(copy + "/src/c.txt")->changed_ns,
                     try_followed_status(copy + "/node_modules/y/index.js")->inode);
  };
  const auto before = untouched();
  write_all("api", {{"a.txt", "new\n"}, {"new/d.txt", "d\n"}, {"node_modules/z/index.js", "z"}, {".env", "SECRET=2"}});
  fs::remove(path("api/src/b.txt"));
  commit("api");
  // Of the same size and time, as some installers leave it.
  const auto time = fs::last_write_time(path("api/node_modules/x/index.js"));
  write("api/node_modules/x/index.js", "X");
  fs::last_write_time(path("api/node_modules/x/index.js"), time);
  fs::create_symlink(path("api/src"), path("api/node_modules/own"));
  ASSERT_EQ(open("x"), copy);
  EXPECT_EQ(untouched(), before);
  EXPECT_EQ(files_of(copy), files_of(open("y")));
}

TEST_F(SpareDirection, LosesTheDependenciesThatTheMainlineHasLost) {
  write_all("api/.venv", {{".gitignore", "*\n"}, {"pyvenv.cfg", "home = /usr/bin\n"}, {"lib/old.py", "old"}});
  make_spare();
  fs::remove_all(path("api/.venv"));
  fs::remove_all(path("api/node_modules/y"));
  expect_as_if_made_anew();
}

TEST_F(SpareDirection, FollowsAFolderThatIsCommittedOrNoLongerSo) {
  make_spare();
  git("api", {"add", "--force", "node_modules/x"});
  commit("api");
  expect_as_if_made_anew();
  direction("remove", {{"name", "y"}});
  make_spare();
  git("api", {"rm", "--quiet", "-r", "--cached", "node_modules"});
  commit("api");
  expect_as_if_made_anew();
}

TEST_F(SpareDirection, IsMendedWhateverHasHappenedToIt) {
  const std::string copy = make_spare();
  write_all(copy,
            {{"a.txt", ""}, {"stray/file.txt", "stray"}, {"stray.log", "stray"}, {"node_modules/x/index.js", ""}});
  fs::remove(copy + "/src/b.txt");
  fs::remove_all(copy + "/node_modules/y");
  expect_as_if_made_anew();
}

TEST_F(SpareDirection, IsMendedThoughItsIndexIsCutShort) {
  make_spare();
  for (const fs::path& git_dir : entries_of_type(spare_ + "/.banyan-spare", fs::file_type::directory))
    fs::resize_file(git_dir / "index", 100);
  expect_as_if_made_anew();
}

TEST_F(SpareDirection, GetsTheLineEndsOfNewAttributes) {
  make_spare();
  write("api/.gitattributes", "a.txt text eol=crlf\n");
  commit("api");
  expect_as_if_made_anew();
  EXPECT_EQ(read(direction("list")["/directions/0/projects/0/path"] + "/a.txt"), "one\r\ntwo\r\n");
}

TEST_F(SpareDirection, RunsAFilterOnlyAsItIsTaken) {
  write("api/.gitattributes", "a.txt filter=upper\n");
  commit("api");
  git("api", {"config", "filter.upper.smudge", "tr a-z A-Z"});
  git("api", {"config", "filter.upper.clean", "tr A-Z a-z"});
  git("api", {"config", "filter.upper.required", "true"});
  const std::string copy = make_spare();
  EXPECT_EQ(read(copy + "/a.txt"), "one\ntwo\n");
  ASSERT_EQ(open("x"), copy);
  EXPECT_EQ(read(copy + "/a.txt"), "ONE\nTWO\n");
  EXPECT_EQ(git(copy, {"status", "--porcelain"}), "");
}

TEST_F(SpareDirection, ServesTheUsersBranchAndASparseCheckout) {
  git("api", {"switch", "--quiet", "--create", "feature"});
  write_all("api", {{"feature.txt", "feature\n"}, {"kept/k.txt", "k\n"}});
  commit("api");
  git("api", {"switch", "--quiet", "main"});
  git("api", {"sparse-checkout", "set", "kept"});
  EXPECT_FALSE(entry_exists(make_spare() + "/src"));
  expect_as_if_made_anew({{"branch", "feature"}});
}

TEST_F(SpareDirection, IsNotTakenOnceGitWouldCheckOutOtherwise) {
  make_spare();
  git("api", {"config", "core.autocrlf", "true"});
  EXPECT_EQ(read(open("x") + "/a.txt"), "one\r\ntwo\r\n");
  EXPECT_FALSE(entry_exists(spare_));
}

TEST_F(SpareDirection, WaitsForADirectionThatWantsAllOfIt) {
  const std::string copy = make_spare();
  EXPECT_FALSE(entry_exists(open("x", {{"no_dependencies", true}}) + "/node_modules"));
  EXPECT_EQ(open("y"), copy);
}

TEST_F(SpareDirection, GoesWithTheSettingAndWithTheWorkspace) {
  make_spare();
  const std::string settings = read("banyan-home/config/config.toml");
  write("banyan-home/config/config.toml", settings + "[workspaces.shop]\ndirections.spare = false\n");
  EXPECT_EQ(direction("list")["/spare/state"], "off");
  EXPECT_FALSE(entry_exists(spare_));
  command_refuses("direction.spare", {{"make", true}}, "switched off");
  write("banyan-home/config/config.toml", settings);
  make_spare();
  command("workspace.delete", {{"name", "shop"}});
  EXPECT_FALSE(entry_exists(spare_));
}

TEST_F(SpareDirection, ANewDaemonKeepsAFinishedOneAndNeverTakesADirectionForOne) {
  const std::string taken = open("x");
  const std::string directory = direction("list")["/directions/0/directory"];
  make_spare();
  fs::copy(spare_ + "/.banyan-spare", directory + "/.banyan-spare", fs::copy_options::recursive);
  const fs::path unfinished = directions_folder(directories()) / "shop-unfinished";
  fs::create_directories(unfinished / ".banyan-spare");
  const Spares found(directories(), Directions(services().database), services().trash);
  ASSERT_EQ(found.all().size(), 1U);
  EXPECT_EQ(found.all().front().directory, spare_);
  EXPECT_FALSE(entry_exists(unfinished));
  EXPECT_EQ(read(taken + "/a.txt"), "one\ntwo\n");
}

TEST(IdleWork, PassesItsPriorityToItsProcessesAndToNoOthers) {
  const auto policy = [] {
    return run_process({{"sh", "-c", "sleep 0.05; chrt -p $$"}, "/", {{"PATH", system_search_path}}}).out;
  };
  run_at(Priority::idle, [&] { EXPECT_THAT(policy(), HasSubstr("SCHED_IDLE")); });
  EXPECT_THAT(policy(), Not(HasSubstr("SCHED_IDLE")));
}

using Removing = OneRepository;

TEST_F(Removing, FreesThePathAtOnceAndTheDiskSoonAfter) {
  const std::string copy = open("x");
  fs::permissions(copy + "/node_modules/x", fs::perms::owner_read | fs::perms::owner_exec);
  git("api", {"pack-refs", "--all"});
  direction("remove", {{"name", "x"}});
  EXPECT_FALSE(entry_exists(copy));
  EXPECT_EQ(git("api", {"for-each-ref", "--format=%(refname)"}), "refs/heads/main");
  while (!fs::is_empty(directions_folder(directories())) && services().trash.failures().empty())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_THAT(services().trash.failures(), IsEmpty());
}

TEST_F(Removing, AsksGitOnlyForTheStatus) {
  open("x");
  const Texts gits = gits_during([&] { direction("remove", {{"name", "x"}}); });
  EXPECT_THAT(gits, testing::Each(
                        testing::ContainsRegex(" status --porcelain=v2| diff-index --cached| rev-list --left-right")));
}

TEST_F(Removing, KeepsIgnoredFilesBesideTrackedOnesAndNotThose) {
  write("api/.gitignore", "node_modules/\n.env\n*.log\nnotes/\n");
  write("api/notes/tracked.md", "tracked");
  git("api", {"add", "--force", "notes/tracked.md"});
  commit("api");
  write_all(open("x"), {{"notes/mine.md", "mine"}, {"build/only.log", "log"}});
  write("api/notes/tracked.md", "the mainline has gone on");
  const Answered removed = direction("remove", {{"name", "x"}});
  EXPECT_THAT(removed.each("/worktrees/0/kept_files", {""}), ElementsAre("build/only.log", "notes/mine.md"));
  EXPECT_THAT(removed.each("/not_kept", {""}), ElementsAre("api:node_modules/"));
}

}  // namespace
}  // namespace banyan
