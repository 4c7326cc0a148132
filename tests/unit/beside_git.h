#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "git/trees.h"
#include "os/delete_tree.h"

namespace banyan {

/// A repository in which Banyan's own reading and writing is compared with git's. The parameter is the repository's
/// hash.
class BesideGit : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "banyan-trees-XXXXXX";
    top = fs::canonical(mkdtemp(name.data()));
    shell(fmt::format("git init -qb main --object-format={}; git commit -q --allow-empty -m first", GetParam()));
    blobs = {shell("printf 1 | git hash-object -w --stdin"), shell("printf 2 | git hash-object -w --stdin")};
  }
  void TearDown() override { delete_tree(top); }

  Environment env() const {
    return {{"PATH", "/usr/bin:/bin"},
            {"HOME", top},
            {"EMAIL", "a@example.invalid"},
            {"GIT_AUTHOR_NAME", "A"},
            {"GIT_COMMITTER_NAME", "A"}};
  }
  std::string shell(const std::string& script) const {
    const ProcessResult result = run_process({{"sh", "-ec", script}, top, env()});
    EXPECT_EQ(result.status, 0) << script << '\n' << result.err;
    return std::string(trim(result.out));
  }
  Git only_git() const { return {top, {top, 022, env()}, run_process}; }
  Git with_files() {
    const auto counting = [this](const Command& command, const RunOptions& options) {
      ++calls;
      return run_process(command, options);
    };
    return Git(top, {top, 022, env()}, counting).with_object_files(top / ".git");
  }

  static std::string listed(const std::vector<TreeChange>& changes) {
    std::string text;
    for (const auto& [path, before, after] : changes)
      text += fmt::format("{} {} {} {} {}\n", path, before.mode, before.id, after.mode, after.id);
    return text;
  }

  GitEntries random_edits(std::mt19937& random) const {
    // Names that sort differently as files and as folders.
    const std::vector<std::string> names{"a", "a.b", "a-", "a0", "b"};
    const std::vector<std::string> modes{"100644", "100755", "120000", "160000"};
    GitEntries edits;
    for (int count = 0; count < 6; ++count) {
      std::string path = names[random() % names.size()];
      while (random() % 2 == 0) path += '/' + names[random() % names.size()];
      const auto is_in_the_way = [&](const auto& other) { return paths_overlap(other.first, path); };
      if (std::ranges::any_of(edits, is_in_the_way)) continue;
      edits[path] = random() % 4 == 0 ? GitEntry{} : GitEntry{modes[random() % modes.size()], blobs[random() % 2]};
    }
    return edits;
  }

  fs::path top;
  std::vector<std::string> blobs;
  int calls = 0;
};

}  // namespace banyan
