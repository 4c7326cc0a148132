#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "base/ids.h"
#include "checkpoint/checkpoints.h"
#include "contents/objects.h"
#include "git/git.h"
#include "index/file_table.h"
#include "store/database.h"

namespace banyan {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Labels = std::vector<std::string>;
using Picture = std::map<std::string, std::string>;

inline Labels labels_of(const std::vector<FileChange>& changes) {
  Labels labels;
  for (const FileChange& change : changes) labels.push_back(change.label());
  return labels;
}

inline Labels labels_of(const std::vector<SkippedPath>& paths) {
  Labels labels;
  for (const SkippedPath& path : paths) labels.push_back(path.label);
  return labels;
}

/// Three writable roots: a repository, a plain folder, and a folder inside that one.
class Checkpointing : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(work_ / "repo");
    fs::create_directories(work_ / "plain/inner");
    std::ofstream(base_ / ".gitconfig") << "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = "
                                           "main\n[maintenance]\nauto = false\n";
    git({"init", "--quiet"});
    source_.git_program = [] { return fs::path("/usr/bin/git"); };
    restart();
  }
  void TearDown() override {
    engine_.reset();
    fs::remove_all(base_);
  }

  void restart() {
    engine_.reset();
    tables_.emplace();
    engine_.emplace(directories_, database_, *tables_);
  }

  /// Runs a script in the repository, and returns its output.
  std::string shell(const std::string& script, bool must_succeed = true) const {
    const ProcessResult result = run_process({{"sh", "-ec", script}, work_ / "repo", caller_.env});
    EXPECT_TRUE(result.status == 0 || !must_succeed) << script << '\n' << result.out << result.err;
    return result.out;
  }

  void git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "git");
    ASSERT_EQ(run_process({arguments, work_ / "repo", caller_.env}).status, 0);
  }

  void write(const std::string& path, const std::string& content) const {
    fs::create_directories((work_ / path).parent_path());
    std::ofstream(work_ / path, std::ios::binary) << content;
  }
  std::string read(const std::string& path) const { return read_file(work_ / path).value_or("(absent)"); }

  /// Everything but `.git`, read without the engine.
  Picture picture() const {
    Picture found;
    for (auto entry = fs::recursive_directory_iterator(work_); entry != fs::recursive_directory_iterator(); ++entry) {
      if (entry->path().filename() == ".git") {
        entry.disable_recursion_pending();
        continue;
      }
      const auto status = entry->symlink_status();
      std::string& text = found[entry->path().lexically_relative(work_)];
      text = fmt::format("{:o} ", static_cast<unsigned>(status.permissions()));
      if (fs::is_symlink(status)) text += "link " + fs::read_symlink(entry->path()).string();
      if (fs::is_regular_file(status)) text += "file " + *read_file(entry->path());
    }
    return found;
  }

  Checkpoint create() { return engine_->create(source_, {}); }
  RestoreReport restore(const Checkpoint& target, const PathSelection& selection = {}) {
    return engine_->apply(engine_->plan_restore(source_, target, selection), {});
  }

  /// Takes back what `work` does, after `later` has been done too.
  RestorePlan revert(const std::function<void()>& work, const std::function<void()>& later = [] {}) {
    const Checkpoint before = create();
    work();
    const Checkpoint after = create();
    later();
    RestorePlan plan = engine_->plan_revert(source_, {{before, after}}, {});
    EXPECT_THAT(labels_of(plan.conflicts), IsEmpty());
    if (plan.conflicts.empty()) {
      EXPECT_THAT(labels_of(engine_->apply(plan, {}).skipped), IsEmpty());
    }
    return plan;
  }

  const fs::path base_ = fs::canonical(fs::temp_directory_path()) / new_id('t');
  const fs::path work_ = base_ / "work";
  const Directories directories_{base_ / "config", base_ / "data", base_ / "cache", base_ / "run"};
  const Caller caller_{work_, 022, {{"HOME", base_}, {"PATH", "/usr/bin:/bin"}, {"GIT_EDITOR", "true"}}};
  const Boundary boundary_{{.roots = {{.name = "repo", .path = work_ / "repo"},
                                      {.name = "plain", .path = work_ / "plain"},
                                      {.name = "inner", .path = work_ / "plain/inner"},
                                      {.name = "lib", .path = work_ / "repo/lib", .writable = false}}},
                           directories_,
                           caller_};
  CaptureSource source_{boundary_, [this](const fs::path& directory) { return Git(directory, caller_, run_process); }};
  Database database_{private_directory(directories_.data) / "banyan.db"};
  std::optional<FileTables> tables_;
  std::optional<Checkpoints> engine_;
};

}  // namespace banyan
