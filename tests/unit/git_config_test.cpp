#include "git/config.h"

#include <gtest/gtest.h>

namespace banyan {

TEST(GitConfig, ReadsQuotesCommentsAndContinuations) {
  const std::vector<GitConfigEntry> expected{{"include.path", "a b"},
                                             {"includeif.bare", "true", "gitdir:~/[w]ork/"},
                                             {"includeif.path", " c#\"d", "gitdir:~/[w]ork/"},
                                             {"core.excludesfile", "long"}};
  EXPECT_EQ(parse_git_config("; [no] path = x\r\n[Include] path = a b  # why\r\n"
                             "[includeIf \"gitdir:~/[w]ork/\"]\n\tbare\n\tpath=\" c#\\\"\"d\n"
                             "[core]\nexcludesFile = lo\\\r\nng"),
            expected);
}

TEST(GitConfig, KeepsEarlierEntriesWhereverTheTextIsCut) {
  const std::string start = "[a]\nb = c\n";
  const std::string rest = "[d \"e\\\"\"]\nf = \"g\\\nh\\\\\" ; i\n";
  for (std::size_t size = 0; size <= rest.size(); ++size) {
    EXPECT_EQ(parse_git_config(start + rest.substr(0, size)).at(0), (GitConfigEntry{"a.b", "c"}));
  }
}

}  // namespace banyan
