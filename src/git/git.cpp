#include "git/git.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "git/objects/object_files.h"

namespace banyan {

struct Git::Facts {
  std::mutex mutex;
  std::map<std::string, std::string> answers;
};

// Untracked files are work too, even for someone who hides them. As a setting, this reaches submodules.
Git::Git(fs::path directory, const Caller& caller, ProcessRunner runner)
    : base_{{"git", "--no-pager", "--no-optional-locks", "--literal-pathspecs", "-c",
             "status.showUntrackedFiles=normal"},
            std::move(directory),
            caller.env,
            caller.umask},
      runner_(std::move(runner)) {
  // Set when Banyan is called from a git hook, these would point every call at that one repository.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}) {
    base_.env.erase(name);
  }
  base_.env["GIT_TERMINAL_PROMPT"] = "0";
}

Git Git::with(const Environment& variables) const {
  Git changed = *this;
  for (const auto& [name, value] : variables) changed.base_.env[name] = value;
  return changed;
}

Git Git::with_setting(const std::string& setting) const {
  Git changed = *this;
  changed.base_.argv.insert(changed.base_.argv.end(), {"-c", setting});
  return changed;
}

Git Git::remembering() const {
  Git changed = *this;
  if (!facts_) changed.facts_ = std::make_shared<Facts>();
  return changed;
}

Git Git::with_object_files(const fs::path& common_dir) const {
  Git changed = *this;
  changed.object_files_ = std::make_shared<ObjectFiles>(common_dir);
  return changed;
}

void Git::learn(const std::string& question, std::string answer) const {
  if (!facts_) return;
  const std::lock_guard lock(facts_->mutex);
  facts_->answers[question] = std::move(answer);
}

std::optional<std::string> Git::recall(const std::string& question) const {
  if (!facts_) return std::nullopt;
  const std::lock_guard lock(facts_->mutex);
  const auto found = facts_->answers.find(question);
  return found == facts_->answers.end() ? std::nullopt : std::optional(found->second);
}

ProcessResult Git::try_run(const std::vector<std::string>& arguments, const RunOptions& options) const {
  Command command = base_;
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return runner_(std::move(command), options);
}

std::string Git::run(const std::vector<std::string>& arguments, const RunOptions& options) const {
  ProcessResult result = try_run(arguments, options);
  require_success(result, options);
  return std::move(result.out);
}

void Git::require_success(const ProcessResult& result, const RunOptions& options) const {
  if (result.status == 0 && !result.truncated) return;
  std::string cause(trim(result.err.empty() ? result.out : result.err));
  if (result.timed_out) cause = "it took too long";
  if (result.truncated) cause = "its output is over " + human_size(options.output_limit);
  throw Error(ErrorKind::failed, fmt::format("git failed in {}: {}", base_.cwd.string(), utf8_prefix(cause, 8000)));
}

std::optional<std::string> Git::head_commit() const {
  const ProcessResult result = try_run({"rev-parse", "--quiet", "--verify", "HEAD^{commit}"});
  return result.status == 0 ? std::optional(std::string(trim(result.out))) : std::nullopt;
}

}  // namespace banyan
