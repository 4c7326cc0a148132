#include <gmock/gmock.h>

#include "forge/pull_store.h"
#include "forge/pull_text.h"
#include "repository/review_store.h"

namespace banyan {
namespace {

std::string origin_and_path(std::string_view url) {
  const auto address = RemoteAddress::parse(url);
  return address ? address->origin() + ' ' + address->path : "none";
}

TEST(RemoteAddress, IsReadInEveryFormThatGitTakes) {
  EXPECT_EQ(origin_and_path("git@GitHub.com:team/api.git"), "https://github.com team/api");
  EXPECT_EQ(origin_and_path("ssh://git@example.org:2222/a/b/c.git/"), "https://example.org a/b/c");
  EXPECT_EQ(origin_and_path("https://me:p@ss@example.org:443/a/b"), "https://example.org a/b");
  EXPECT_EQ(origin_and_path("http://[::1]:3000/a/b.git"), "http://[::1]:3000 a/b");
  for (const char* other :
       {"/srv/a.git", "../a:b", "file:///srv/a", "-oProxyCommand=x:a", "https://a.example\\@b.example/"})
    EXPECT_EQ(origin_and_path(other), "none") << other;
}

TEST(SetSection, ReplacesOnlyItself) {
  const std::vector<SetMember> set{{"lib", "https://a/1"}, {"app", "https://a/2", {"lib"}}};
  const std::string first = with_set_section("Mine", set, 0);
  EXPECT_THAT(first, testing::StartsWith("Mine\n\n"));
  EXPECT_EQ(with_set_section(first + "\nMore", set, 0), first + "\nMore");
  const std::string without_end = first.substr(0, first.rfind("<!--")) + "Kept";
  EXPECT_THAT(with_set_section(with_set_section(without_end, set, 0), set, 1), testing::StartsWith(without_end));
  EXPECT_EQ(with_set_section("Mine", {set[0]}, 0), "Mine");
}

TEST(PullStanding, IsTheFirstThingThatNeedsSomebody) {
  const PullReviews approved{{"reviewer"}};
  EXPECT_EQ(standing_of({}, {}, approved, false), PullStanding::ready);
  EXPECT_EQ(standing_of({.is_blocked = true}, {}, approved, false), PullStanding::in_review);
  EXPECT_EQ(standing_of({.conflicts = true}, {{"a", CheckOutcome::failed}}, approved, false), PullStanding::conflicts);
  EXPECT_EQ(standing_of({.state = PullState::merged}, {}, {}, true), PullStanding::unpushed);
}

TEST(LineComment, FollowsItsLine) {
  const auto followed = [](std::string_view after) {
    const FollowedLine found = follow_line("a\nb\nc\n", after, 2);
    return std::pair(static_cast<int>(found.line), found.changed);
  };
  EXPECT_EQ(followed("a\nb\nc\n"), std::pair(2, false));
  EXPECT_EQ(followed("x\ny\na\nb\n"), std::pair(4, false));
  EXPECT_EQ(followed("x\na\nB\nc\n"), std::pair(3, true));
  EXPECT_EQ(followed(""), std::pair(1, true));
}

}  // namespace
}  // namespace banyan
