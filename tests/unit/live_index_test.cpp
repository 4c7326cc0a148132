// The index against the plain scan, and the file table against git, through random changes to a random tree.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "base/ids.h"
#include "base/text.h"
#include "index/text/scan.h"
#include "index/text/search.h"
#include "os/process.h"

#include <re2/re2.h>

namespace banyan {
namespace {

class LiveIndex : public testing::TestWithParam<unsigned> {
 protected:
  void SetUp() override {
    fs::create_directories(root_);
    git({"init", "--quiet"});
  }
  void TearDown() override {
    index_.reset();
    fs::remove_all(base_);
  }

  std::string git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "git");
    return run_process({arguments, root_, caller_.env}).out;
  }

  const char* pick(std::initializer_list<const char*> choices) { return choices.begin()[random_() % choices.size()]; }

  fs::path random_path() {
    fs::path path = root_;
    for (auto depth = 1 + (random_() % 3); depth > 0; --depth) path /= pick({"a", "b", "c.txt", "d.log", "é e"});
    return path;
  }

  std::string random_word() {
    return pick({"foo", "Foo", "bar", "BAR_baz", "kelvin", "sk", "x1", "_", " ", "(", "日本語", "Éa", "éa", "ab",
                 "bar_baz", "BAR_BAZ", "KELVIN"});
  }

  std::string random_content() {
    std::string text = pick({"", "", "", "", "\xEF\xBB\xBF", "\u212Aelvin \u017Fk\n", "caf\xE9 foo\n", "foo\r\n"});
    if (random_() % 20 == 0) text += '\0';
    for (auto words = random_() % 40; words > 0; --words) {
      text += random_() % 4 == 0 ? "\n" : random_word();
      if (random_() % 50 == 0) text += std::string(9000, '.') + "\n" + std::string(9000, '-');  // so there are blocks
    }
    return text;
  }

  TextPattern random_pattern() {
    std::string text;
    for (auto pieces = 1 + (random_() % 3); pieces > 0; --pieces) {
      const std::string word = RE2::QuoteMeta(random_word());
      text += fmt::format(fmt::runtime(pick({"{0}", "{0}", "({0}|{1})", "({0})?", "{0}.*", "[fF]{0}", "\\w+{0}", "^{0}",
                                             "{0}$", "{0}|{1}", "({0})+", "\\A{0}", "\\b{0}", "(?i:{0})", "[A-C]AR{0}",
                                             "[a-c]AR_{0}", "\\x62ar{0}", "\\x42AR_{0}"})),
                          word, RE2::QuoteMeta(random_word()));
    }
    return {text, random_() % 3 == 0};
  }

  void change_something() {
    std::error_code impossible;  // such as a directory beneath a file
    const fs::path path = random_path();
    if (path.parent_path() != fs::weakly_canonical(path.parent_path(), impossible) ||
        fs::is_symlink(path, impossible)) {
      fs::remove(path, impossible);
      return;
    }
    fs::create_directories(path.parent_path(), impossible);
    if (random_() % 12 == 0) git({"add", "--force", "--", random_path()});
    if (random_() % 24 == 0) git({"rm", "-r", "--cached", "--force", "--", random_path()});
    const auto kind = random_() % 12;
    if (kind < 5) std::ofstream(path) << random_content();
    if (kind == 5) std::fstream(path) << "BAR";  // in place, at the same size and within one tick
    if (kind == 6) fs::remove_all(path, impossible);
    if (kind == 7) fs::rename(random_path(), path, impossible);
    if (kind == 8) fs::create_symlink("c.txt", path, impossible);
    if (kind == 9) fs::create_hard_link(random_path(), path, impossible);
    if (kind >= 10) {
      std::ofstream rules(random_() % 4 == 0 ? root_ / ".git/info/exclude" : path.parent_path() / ".gitignore");
      for (auto count = random_() % 3; count > 0; --count)
        rules << pick({"*.log", "/a", "b/", "!d.log", "a/b", "**/c.txt", "!b"}) << '\n';
    }
  }

  static std::vector<std::string> labels_of(const FileSet& files) {
    std::vector<std::string> labels;
    labels.reserve(files.at(0).files.size());
    for (const ListedFile& file : files.at(0).files) labels.push_back(file.path);
    return labels;
  }

  std::vector<std::string> files_by_git() const {
    const std::string listed = git({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
    std::set<std::string> present;
    for (const auto name : split(listed, '\0')) {
      const fs::path path = root_ / name;
      if (try_open_canonical(path.parent_path()) && entry_exists(path) && entry_type(path) != fs::file_type::directory)
        present.emplace(name);
    }
    return {present.begin(), present.end()};
  }

  /// The slow, obvious way: the regex alone, tried from the start of every line of every walked file.
  std::string matches_by_scan(const TextPattern& pattern) {
    const auto regex = pattern.compile();
    std::string output;
    const FileSet files = walk_files(boundary_, {}, omissions_);
    for (std::size_t i = 0; i < files.at(0).files.size(); ++i) {
      ContentReader().with_content(files[0], i, [&](std::string_view bytes) {
        std::string storage;
        const std::string_view text = searchable_text(bytes, storage);
        std::size_t number = 0;
        for (const std::string_view line : split(text, '\n')) {
          const std::size_t start = line.data() - text.data();
          ++number;
          if (regex->Match({text.data(), text.size()}, start, start + line.size(), RE2::UNANCHORED, nullptr, 0)) {
            format_match(output, files[0].label(i), number, line);
          }
        }
      });
    }
    return output;
  }

  std::string matches_by_index(const TextPattern& pattern) {
    std::string output;
    stream_matches(
        search_files(tables_, *index_, boundary_, {}, pattern, omissions_), pattern, format_match,
        [&](std::string_view piece) { output += piece; }, omissions_);
    return output;
  }

  static void format_match(std::string& output, std::string_view label, std::size_t line, std::string_view text) {
    output += fmt::format("{}:{}:{}:{}\n", label, line, text.size(), text.substr(0, 40));
  }

  std::mt19937 random_{GetParam()};
  const fs::path base_ = fs::canonical(fs::temp_directory_path()) / ("banyan-" + new_id('t'));
  const fs::path root_ = base_ / "root";
  const Caller caller_{root_, 022, {{"HOME", base_}, {"BANYAN_HOME", base_ / "state"}, {"GIT_CONFIG_NOSYSTEM", "1"}}};
  const Boundary boundary_{{.roots = {{RootKind::project, "r", root_, root_}}}, Directories::of(caller_), caller_};
  FileTables tables_;
  std::optional<TextIndex> index_{Directories::of(caller_)};
  Omissions omissions_;
};

TEST_P(LiveIndex, AnswersAsAPlainScanDoes) {
  std::size_t matched = 0;
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    for (auto count = 1 + (random_() % 8); count > 0; --count) change_something();
    auto listed = labels_of(list_files(tables_, boundary_, {}, omissions_));
    ASSERT_EQ(listed, labels_of(walk_files(boundary_, {}, omissions_)));
    std::ranges::sort(listed);
    ASSERT_EQ(listed, files_by_git());

    if (round % 5 == 1) {
      wait_readable({}, 60);  // only files that have settled are indexed
      index_->open(tables_.current(boundary_, boundary_.scope().primary()));
      index_->update({});
    }
    for (int i = 0; i < 10; ++i) {
      const TextPattern pattern = random_pattern();
      const std::string expected = matches_by_scan(pattern);
      ASSERT_EQ(matches_by_index(pattern), expected) << pattern.text << (pattern.ignore_case ? " -i" : "");
      matched += expected.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(matched, 40);
  EXPECT_GT(index_->shards().slots().size(), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, LiveIndex, testing::Range(1U, 9U));

}  // namespace
}  // namespace banyan
