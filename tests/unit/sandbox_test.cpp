// The grants that Banyan itself adds for an agent, in a real sandbox.
#include "sandbox/sandbox.h"

#include <gtest/gtest.h>

#include "base/ids.h"
#include "sandbox/landlock_layout.h"

namespace banyan {
namespace {

class SandboxGrants : public testing::Test {
 protected:
  SandboxGrants() {
    const fs::path app = private_directory(top / "app");
    policy.scope.roots = {{.name = "app", .path = app, .spelling = app}};
    policy.caller.env = {{"HOME", home}, {"PATH", "/usr/bin:/bin"}};
    policy.directories = Directories::of(policy.caller);
  }
  ~SandboxGrants() override { fs::remove_all(top); }

  std::string shell(const std::string& script) const {
    const ProcessResult result = run_process(confine({{"sh", "-c", script}, "/", policy.caller.env}, policy));
    return result.out + result.err;
  }

  fs::path top = private_directory(fs::canonical("/var/tmp") / ("banyan-test-" + new_id('t')));
  fs::path home = private_directory(top / "home");
  SandboxPolicy policy;
};

TEST_F(SandboxGrants, ALinkedSettingShowsInsideAStandIn) {
  const fs::path setting = private_directory(home / ".agent") / "settings";
  replace_file(private_directory(home / "dotfiles") / "settings", "mine\n");
  fs::create_symlink("../dotfiles/settings", setting);
  const fs::path stand_in = private_directory(top / "stand-in");
  replace_file(stand_in / "settings", "");
  policy.grants = {{Grant::Kind::write, home / ".agent", stand_in}, {Grant::Kind::read, setting, setting}};

  EXPECT_EQ(shell("cd ~/.agent; cat settings; test -w settings || echo read-only; touch made"), "mine\nread-only\n");
  EXPECT_TRUE(fs::exists(stand_in / "made"));
}

TEST_F(SandboxGrants, AnOuterGrantLeavesBanyansFilesOutAndAnInnerOneShowsItself) {
  const fs::path agents = private_directory(policy.directories.data / "agents");
  replace_file(policy.directories.data / "store", "");
  policy.grants = {{Grant::Kind::read, agents}, {Grant::Kind::read, home / ".local"}};

  EXPECT_EQ(shell("ls ~/.local/share/banyan"), "agents\n");
}

TEST(LandlockVariables, OneThatNamesBanyansBinaryInAHomeStillLeadsToIt) {
  const SandboxPlan plan{
      .mounts = {{MountKind::scratch, "/home/u"}, {MountKind::read, "/run/bin/banyan", "/home/u/banyan"}},
      .env = {{"OWN", "/home/u/banyan"}, {"OTHER", "/home/u/other"}}};
  const LandlockLayout layout = lay_out_for_landlock(plan, "/scratch", {});
  EXPECT_EQ(layout.env.at("OWN"), "/home/u/banyan");
  EXPECT_EQ(layout.env.at("OTHER"), "/scratch/home/u/other");
}

}  // namespace
}  // namespace banyan
