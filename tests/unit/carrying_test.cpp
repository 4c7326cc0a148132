#include "direction/carry/relocation.h"
#include "in_process.h"
#include "os/process.h"

namespace banyan {
namespace {

using testing::HasSubstr;

Relocation relocation_of_app() {
  Direction direction;
  direction.worktrees = {{"app", "/p/app", "/d/p/app", "/p/app/.git"}, {"lib", "/p/lib", "/d/p/lib", "/p/lib/.git"}};
  return Relocation(direction);
}

TEST(Relocating, TextNamesTheCopiesAndKeepsEveryOtherPath) {
  EXPECT_EQ(relocation_of_app().text("/p/app:/p/lib/a 'file:///p/app' /p/app-old /x/p/app /p/app/.git/hooks /d/p/app"),
            "/d/p/app:/d/p/lib/a 'file:///d/p/app' /p/app-old /x/p/app /p/app/.git/hooks /d/p/app");
}

TEST(Relocating, ALinkLeadsToTheSamePlaceOrToItsCopy) {
  const auto moved = [](const char* target) { return relocation_of_app().link_target("/p/app/a/link", target); };
  EXPECT_EQ(moved("../b"), "../b");
  EXPECT_EQ(moved("../../lib/c"), "../../lib/c");
  EXPECT_EQ(moved("/p/lib/c/"), "/d/p/lib/c");
  EXPECT_EQ(moved("../../other"), "/p/other");
  EXPECT_EQ(moved("../.git/x"), "/p/app/.git/x");
  EXPECT_EQ(moved("/p/app-old"), "/p/app-old");
}

class Carrying : public InProcess {
 protected:
  /// Commits `committed` in api, adds `ignored` beside it, and makes the workspace.
  void make_api(const FileTexts& committed, const FileTexts& ignored) {
    write_all("api", committed);
    git("api", {"init", "--quiet"});
    git("api", {"add", "--all", "--force"});
    git("api", {"commit", "--quiet", "--message", "Work"});
    write_all("api", ignored);
    create_shop();
  }

  /// Returns the notices.
  std::string open(json::object arguments = {}) {
    arguments["name"] = "x";
    arguments["no_sandbox"] = true;
    const std::string notices = command("direction.new", arguments).notices;
    copy_ = command("direction.path", {{"name", "x"}, {"project", "api"}})["/path"];
    return notices;
  }

  std::string copy_;
};

TEST_F(Carrying, ALauncherStartsThoughItsInterpreterHasGotALongPath) {
  const std::string folder(200, 'a');
  const std::string bin = folder + "/.venv/bin/";
  make_api({{".gitignore", ".venv\n"}, {folder + "/a.py", ""}},
           {{folder + "/.venv/pyvenv.cfg", ""},
            {bin + "tool", "#!" + path("api/" + bin).string() + "python -e\n"},
            {bin + "python", "#!/bin/sh\necho \"$0 $1 $3\"\n"}});
  for (const char* name : {"tool", "python"}) fs::permissions(path("api/" + bin + name), fs::perms::owner_all);
  open();
  EXPECT_EQ(run_process({{copy_ + '/' + bin + "tool", "a b"}}).out, copy_ + '/' + bin + "python -e a b\n");
}

TEST_F(Carrying, AFolderThatTheBranchCommitsIsNotMixedWithTheMainlines) {
  make_api({{"composer.json", "{}"}, {"vendor/old.php", "old"}}, {{".gitignore", "vendor/\n"}});
  git("api", {"branch", "old"});
  git("api", {"rm", "--quiet", "-r", "vendor"});
  git("api", {"commit", "--quiet", "--message", "Install instead"});
  write("api/vendor/new.php", "new");
  open({{"branch", "old"}});
  write(copy_ + "/vendor/work.php", "work");
  EXPECT_FALSE(fs::exists(copy_ + "/vendor/new.php"));
  EXPECT_EQ(git(copy_, {"status", "--porcelain"}), "?? vendor/work.php");
}

TEST_F(Carrying, NewFilesInAPartlyCommittedInstallationAreWork) {
  make_api({{"package.json", "{}"}, {".yarn/releases/yarn.cjs", ""}, {".gitignore", ".yarn/cache\n.pnp.*\n"}},
           {{".yarn/cache/a.zip", "zip"}, {".pnp.cjs", R"("packageLocation": "../.yarn/berry/cache/a.zip")"}});
  EXPECT_THAT(open(), HasSubstr(".pnp.cjs finds its packages by paths relative to the mainline"));
  EXPECT_EQ(read(copy_ + "/.yarn/cache/a.zip"), "zip");
  write(copy_ + "/.yarn/a.patch", "work");
  EXPECT_EQ(git(copy_, {"status", "--porcelain"}), "?? .yarn/a.patch");
}

TEST_F(Carrying, SettingsPastTheLimitAreNamedAndTheRestArrives) {
  make_api({{".gitignore", ".claude\n"}}, {{".claude/a.db", ""}, {".claude/skills/a/SKILL.md", "skill"}});
  fs::resize_file(path("api/.claude/a.db"), 65 << 20);
  EXPECT_THAT(open(), HasSubstr("api:.claude/a.db was not copied"));
  EXPECT_EQ(read(copy_ + "/.claude/skills/a/SKILL.md"), "skill");
}

}  // namespace
}  // namespace banyan
