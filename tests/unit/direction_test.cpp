#include "in_process.h"

namespace banyan {
namespace {

using testing::HasSubstr;

/// The direction "fix" of two repositories. The end-to-end tests cover the same in a sandbox.
class OpenDirection : public InProcess {
 protected:
  void SetUp() override {
    for (const char* project : {"api", "web"}) {
      write_all(project, {{"a.txt", "base\n"}});
      git(project, {"init", "--quiet"});
      commit(project);
    }
    create_shop();
    unconfined("direction.new", {{"name", "fix"}});
  }

  Answered unconfined(const std::string& name, json::object arguments) {
    arguments["no_sandbox"] = true;
    return command(name, arguments);
  }

  std::string copy_of(const std::string& project) {
    return command("direction.path", {{"name", "fix"}, {"project", project}})["/path"];
  }

  void commit(const std::string& folder) const {
    git(folder, {"add", "--all"});
    git(folder, {"commit", "--quiet", "--message", "Work"});
  }

  std::string heads() const { return git("api", {"rev-parse", "HEAD"}) + git("web", {"rev-parse", "HEAD"}); }
};

TEST_F(OpenDirection, KeepsItsWorkApartUntilItIsMerged) {
  write(copy_of("api") + "/a.txt", "committed\n");
  commit(copy_of("api"));
  write(copy_of("web") + "/new.txt", "uncommitted\n");
  EXPECT_EQ(read("api/a.txt"), "base\n");
  unconfined("direction.merge", {{"name", "fix"}});
  EXPECT_EQ(read("api/a.txt"), "committed\n");
  EXPECT_EQ(git("web", {"show", "HEAD:new.txt"}), "uncommitted");
}

TEST_F(OpenDirection, AConflictInOneRepositoryMovesNeither) {
  write(copy_of("api") + "/a.txt", "clean\n");
  write(copy_of("web") + "/a.txt", "ours\n");
  write("web/a.txt", "theirs\n");
  commit("web");
  const std::string before = heads();
  command_refuses("direction.merge", {{"name", "fix"}, {"no_sandbox", true}, {"no_mediator", true}},
                  "conflicts with the mainline in web");
  EXPECT_EQ(heads(), before);
  EXPECT_EQ(read("api/a.txt"), "base\n");
  EXPECT_EQ(read(copy_of("web") + "/a.txt"), "ours\n");
}

TEST_F(OpenDirection, UncommittedWorkIsRemovedOnlyByForceAndStaysUnderARef) {
  const std::string copy = copy_of("api");
  write(copy + "/a.txt", "unsaved\n");
  command_refuses("direction.remove", {{"name", "fix"}, {"no_sandbox", true}}, "api has 1 uncommitted file");
  unconfined("direction.remove", {{"name", "fix"}, {"force", true}});
  EXPECT_FALSE(fs::exists(copy));
  EXPECT_THAT(git("api", {"log", "--all", "--patch"}), HasSubstr("+unsaved"));
  EXPECT_EQ(read("api/a.txt"), "base\n");
}

TEST_F(OpenDirection, ATakenNameAndTheMainlinesAreRefused) {
  command_refuses("direction.new", {{"name", "fix"}}, "already");
  command_refuses("direction.new", {{"name", "mainline"}}, "mainline");
  EXPECT_EQ(command("direction.list", {{"no_sandbox", true}}).each("/directions", {"/name"}), Texts{"fix"});
}

}  // namespace
}  // namespace banyan
