#include <fcntl.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "base/ids.h"
#include "base/text.h"
#include "git/git.h"
#include "index/walk.h"

namespace banyan {
namespace {

class IgnoreProperty : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(top); }

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

  std::string some_component() {
    if (below(6) == 0) return "**";
    std::string component;
    for (std::size_t count = 1 + below(2); count > 0; --count) {
      const std::string piece =
          one_of({"a",     "b",    "a",    "A",    "*",     "*",    "?",    ".c",    "é",           " ",
                  "\\ ",   "[ab]", "[!a]", "[^b]", "[a-c]", "[]a]", "[a-]", "[c-a]", "[[:upper:]]", "[[:no:]]",
                  "[[:a]", "[",    "\\[",  "\\#",  "#",     "\\!",  "!",    "[a/]",  "\\"});
      // Versions of git disagree about `a**`.
      if (piece != "*" || component != "*") component += piece;
    }
    return component;
  }

  std::string some_rules() {
    std::string rules = one_of({"", "", "\uFEFF"});
    for (std::size_t count = 1 + below(6); count > 0; --count) {
      rules += one_of({"", "", "!"});
      rules += one_of({"", "", "", "/"});
      for (std::size_t more = below(5) / 2; more > 0; --more) rules += one_of({"a", "b", "*", "**", "?"}) + "/";
      rules += some_component();
      rules += one_of({"", "", "", "/", " "});
      rules += one_of({"\n", "\r\n", count == 1 ? "" : "\n"});
    }
    return rules;
  }

  void fill(const fs::path& directory, int depth) {
    fs::create_directories(directory);
    if (depth == 0 || below(3) == 0) open_and_write(directory / ".gitignore", some_rules());
    for (const char* name : {"a", "b", "ab", "A", "a.c", "é", "a ", "[", "]", "-", "#a", "!a"}) {
      if (depth < 3 && below(name[0] == 'a' || name[0] == 'b' ? 4 : 20) == 0) {
        fill(directory / name, depth + 1);
      } else if (below(2) == 0) {
        open_and_write(directory / name, "");
      }
    }
  }

  static void open_and_write(const fs::path& path, std::string_view content) {
    write_all(open_file(path, O_WRONLY | O_CREAT).get(), content);
  }

  const fs::path top = fs::canonical(fs::temp_directory_path()) / ("banyan-test-" + new_id('t'));

 private:
  std::mt19937 random_{1};
};

TEST_F(IgnoreProperty, TheWalkListsWhatGitLists) {
  const fs::path root = top / "root";
  for (int tree = 0; tree < 150; ++tree) fill(root / std::to_string(tree), 0);
  const Caller caller{top, 022, {{"HOME", top}, {"GIT_CONFIG_NOSYSTEM", "1"}}};
  const Git git(root, caller, run_process);
  git.run({"init", "--quiet"});
  const std::string listing = git.run({"ls-files", "-z", "--others", "--exclude-standard"});
  const auto listed = split(listing, '\0');
  std::set<std::string> only_git(listed.begin(), listed.end());
  ASSERT_GT(only_git.size(), 1000U);

  const Boundary boundary({.roots = {{.name = "root", .path = root, .spelling = root}}}, Directories::of(caller),
                          caller);
  Omissions omissions;
  const FileSet files = walk_files(boundary, {}, omissions);
  std::set<std::string> only_walk;
  for (const ListedFile& file : files.at(0).files) {
    if (only_git.erase(file.path) == 0) only_walk.insert(file.path);
  }
  EXPECT_EQ(only_git, std::set<std::string>());
  EXPECT_EQ(only_walk, std::set<std::string>());
}

TEST(Wildcard, ManyStarsDoNotMultiplyTheWork) {
  std::string stars;
  std::string path;
  for (int i = 0; i < 40; ++i) {
    stars += "**/*a*a*a*a*/";
    path += "aaaaaaaaaaaaaaaa/aaaaaaaaaaaaaaaa/";
  }
  EXPECT_FALSE(Wildcard(stars + "[b]").matches(path + "c"));
  EXPECT_TRUE(Wildcard(stars + "[b]").matches(path + "b"));
}

}  // namespace
}  // namespace banyan
