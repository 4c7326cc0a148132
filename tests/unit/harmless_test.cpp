#include "git/harmless.h"

#include <gtest/gtest.h>

namespace banyan {

TEST(Harmless, UpstreamsRemotesAndSubmoduleAddressesPass) {
  const auto entries = parse_git_config(
      "[core]\nbare = false\nfileMode\n[branch \"a/b\"]\nremote = origin\nmerge = refs/heads/a/b\n"
      "[remote \"origin\"]\nurl = git@example.org:a.git\nurl = https://[::1]/a\nurl = me@[::1]:a\nurl = ../a\n"
      "fetch = +refs/heads/*:refs/remotes/origin/*\n[submodule \"s\"]\nurl = ssh://example.org/s\nupdate = rebase\n");
  for (const GitConfigEntry& entry : entries) EXPECT_TRUE(is_harmless(entry)) << entry.key << " " << entry.value;
}

TEST(Harmless, WhatNamesAProgramOrIsUnknownDoesNot) {
  const auto entries = parse_git_config(
      "[core]\nfsmonitor = a\nhooksPath = a\nworktree = /\n[include]\npath = a\n[alias]\nst = status\n"
      "[remote \"o\"]\nurl = ext::sh -c a\npushurl = own://a\nurl = -oProxyCommand=a\nuploadpack = a\n"
      "[branch \"b\"]\nremote = ext::a\nmergeOptions = -s a\n[submodule \"s\"]\nupdate = !a\n"
      "[diff \"d\"]\ntextconv = a\n[merge \"m\"]\ndriver = a\n[hook \"h\"]\ncommand = a\n[new]\nkey = a\n");
  for (const GitConfigEntry& entry : entries) EXPECT_FALSE(is_harmless(entry)) << entry.key << " " << entry.value;
}

TEST(Harmless, AStoppedRebaseKeepsOnlyTheUsersOwnPrograms) {
  EXPECT_EQ(without_pending_programs("rebase-merge/git-rebase-todo",
                                     "pick 1 exec a\r\n \tx\tb\nexec make\n# exec c\nexec d", "exec make\n"),
            "pick 1 exec a\r\nexec make\n# exec c\n");
  EXPECT_EQ(without_pending_programs("rebase-merge/strategy", "ort\n", ""), "ort\n");
  EXPECT_EQ(without_pending_programs("rebase-merge/strategy", "a/b\n", ""), "");
  EXPECT_EQ(without_pending_programs("sequencer/opts", "[options]\nstrategy = a/b\n", ""), "");
  EXPECT_EQ(without_pending_programs("rebase-merge/message", "exec a\n", ""), "exec a\n");
}

}  // namespace banyan
