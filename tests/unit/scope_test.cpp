#include "in_process.h"
#include "scope/location.h"
#include "scope/mainlines.h"

namespace banyan {
namespace {

using testing::HasSubstr;

/// Two projects, of which the second is active, and a read-only root inside the first.
class Bounded : public InProcess {
 protected:
  void SetUp() override {
    write_all(".", {{"api/a.ts", "a"}, {"api/vendor/lib/l.ts", "l"}, {"web/w.ts", "w"}, {"api-old/secret", "s"}});
    scope.roots.push_back({RootKind::project, "api", path("api"), path("api")});
    scope.roots.push_back({RootKind::project, "web", path("web"), path("web")});
    scope.roots.push_back({RootKind::dependency, "lib", path("api/vendor/lib"), path("api/vendor/lib"), false});
    scope.active_index = 1;
  }

  Location locate(const std::string& typed, Intent intent = Intent::read) const {
    return Boundary(scope, directories(), caller).locate(typed, intent);
  }

  /// Its label, or why it is refused.
  std::string outcome(const std::string& typed, Intent intent = Intent::read) const {
    try {
      return locate(typed, intent).label();
    } catch (const Error& error) {
      return error.what();
    }
  }

  Scope scope;
};

TEST_F(Bounded, EverySpellingOfAPathGetsTheLabelOfItsInnermostRoot) {
  for (const std::string& typed :
       Texts{"api:a.ts", "api:/a.ts", "@api:/a.ts", "../api/a.ts", "~/../api/a.ts", path("api/a.ts")}) {
    EXPECT_EQ(outcome(typed), "api:a.ts") << typed;
  }
  EXPECT_EQ(outcome("new.ts"), "web:new.ts");
  EXPECT_EQ(outcome("./api:a.ts"), "web:api:a.ts");
  EXPECT_EQ(outcome("api:vendor/lib/l.ts"), "lib:l.ts");
}

TEST_F(Bounded, AnUnknownRootIsReadInThePrimaryProjectAndNeverWritten) {
  EXPECT_EQ(outcome("nope:a.ts"), "api:a.ts");
  EXPECT_THAT(locate("nope:a.ts").notice(), HasSubstr("No root is named nope"));
  EXPECT_EQ(outcome("nope:a.ts", Intent::write), "no root is named nope");
}

TEST_F(Bounded, WideningReachesNeighboursButNotBanyansOwnFiles) {
  EXPECT_THAT(outcome("../api-old/secret"), HasSubstr("is outside the scope"));
  scope.boundary = path("web").parent_path();
  EXPECT_EQ(outcome("../api-old/secret"), path("api-old/secret").string());
  EXPECT_THAT(outcome(directories().settings_file()), HasSubstr("out of reach"));
}

TEST_F(Bounded, ALinkIsJudgedByWhereItLeadsUnlessItIsItselfMoved) {
  fs::create_symlink("../api-old/secret", path("web/out"));
  fs::create_symlink("../api/vendor/lib", path("web/lib"));
  fs::create_symlink("loop", path("web/loop"));
  EXPECT_THAT(outcome("out"), HasSubstr("follows a link that leads outside"));
  EXPECT_EQ(outcome("out", Intent::rename), "web:out");
  EXPECT_EQ(outcome("./lib/l.ts", Intent::write), "lib:l.ts is read-only in this session");
  EXPECT_THAT(outcome("loop"), HasSubstr("loop of links"));
}

TEST_F(Bounded, ALinkThatIsSwappedInAfterTheCheckIsNotFollowed) {
  const Location file = locate("w.ts");
  fs::remove(path("web/w.ts"));
  fs::create_symlink("../api-old/secret", path("web/w.ts"));
  EXPECT_THROW(file.open_file(), Error);
}

TEST_F(Bounded, RootsAndRepositoriesCannotBeChangedThemselves) {
  EXPECT_THAT(outcome("api:", Intent::rename), HasSubstr("is a root itself"));
  EXPECT_EQ(outcome("api:vendor", Intent::rename), "api:vendor holds the read-only root lib");
  EXPECT_THAT(outcome(".GIT/config", Intent::write), HasSubstr("part of a repository's .git"));
}

TEST_F(Bounded, ADirectionsSessionIsSentFromTheMainlineToItsCopy) {
  scope.roots[1].mainline_path = path("web");
  scope.roots[1].path = path("copy/web");
  EXPECT_EQ(path_in_direction(scope, path("web/w.ts")), path("copy/web/w.ts"));
  EXPECT_EQ(path_in_direction(scope, path("api/a.ts")), std::nullopt);
  EXPECT_THAT(outcome(path("web/w.ts")), HasSubstr("is in the mainline; in this direction it is web:w.ts"));
}

}  // namespace
}  // namespace banyan
