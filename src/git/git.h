#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/process.h"

namespace banyan {

class ObjectFiles;

/// The user's git, in one directory. A repository's config can run code, so the runner must be a sandboxed one.
class Git {
 public:
  Git(fs::path directory, const Caller& caller, ProcessRunner runner);

  /// The same git, with these variables set too.
  Git with(const Environment& variables) const;

  /// The same git, with `-c key=value`.
  Git with_setting(const std::string& setting) const;

  /// The same git, which with all that are made from it keeps what `learn` is told. For one operation only, since
  /// nothing is ever dropped.
  Git remembering() const;

  /// The same git, whose objects may be read and written without it. The repository must be one of the scope's.
  Git with_object_files(const fs::path& common_dir) const;
  /// Null if git must be asked.
  ObjectFiles* object_files() const { return object_files_.get(); }

  /// For facts about objects that are named by their ids, and so never change.
  void learn(const std::string& question, std::string answer) const;
  std::optional<std::string> recall(const std::string& question) const;

  ProcessResult try_run(const std::vector<std::string>& arguments, const RunOptions& options = {}) const;

  /// Returns the output, and throws git's message if it fails.
  std::string run(const std::vector<std::string>& arguments, const RunOptions& options = {}) const;

  /// Throws as `run` does.
  void require_success(const ProcessResult& result, const RunOptions& options) const;

  /// Nothing before the first commit.
  std::optional<std::string> head_commit() const;

 private:
  struct Facts;

  Command base_;
  ProcessRunner runner_;
  std::shared_ptr<Facts> facts_;
  std::shared_ptr<ObjectFiles> object_files_;
};

}  // namespace banyan
