#include "git/user_hooks.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t shown_hook_output = 20'000;
constexpr int status_of_wrong_usage = 129;

/// Prints the directory of the hooks, with any `~` left in, and then the events that have one.
constexpr const char* listing_script = R"(directory=$(git rev-parse --git-path hooks) || exit
  git config core.hooksPath || echo "$directory"
  for event; do if test -f "$directory/$event" && test -x "$directory/$event"; then echo "$event"; fi; done
  git config --get-regexp '^hook\..*\.event$' | sed 's/.* //')";

/// Has git run a shell script at the top of the work tree.
std::vector<std::string> as_alias(std::string_view script, const std::vector<std::string>& arguments) {
  // Hooks inherit --literal-pathspecs, under which their own patterns would match nothing.
  std::vector<std::string> words{"--no-literal-pathspecs", "-c",
                                 fmt::format("alias.banyan-script=!script() {{ {}; }}; script", script),
                                 "banyan-script"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string end_of_output(const ProcessResult& result) {
  const std::string output(trim(result.out + result.err));
  if (output.size() <= shown_hook_output) return printable(valid_utf8(output));
  return "[the start is left out]\n" + printable(valid_utf8(output.substr(output.size() - shown_hook_output)));
}

}  // namespace

UserHooks::UserHooks(Git git, const fs::path& work_tree, std::string name, HookOptions options)
    : git_(std::move(git)), name_(std::move(name)), options_(std::move(options)) {
  const std::vector<std::string> events{
      "pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-merge", "pre-push"};
  // Without the network, it needs no sandbox of its own.
  const std::string listing = git_.with({{"GIT_ALLOW_PROTOCOL", "none"}}).run(as_alias(listing_script, events));
  const auto lines = split(listing, '\n');
  const std::string_view directory = lines.at(0);
  directory_ = normal_path(directory.starts_with("~/") ? options_.home / directory.substr(2) : work_tree / directory);
  for (std::size_t at = 1; at < lines.size(); ++at) events_.emplace(lines[at]);
  for (const std::string& event : events) {
    if (!events_.contains(event) && access((directory_ / event).c_str(), X_OK) == 0) hidden_.insert(event);
  }
}

ProcessResult UserHooks::run(const std::string& event, const std::vector<std::string>& arguments,
                             const std::string& input) const {
  const RunOptions options{.input = input, .timeout = options_.timeout, .stop = options_.stop};
  std::vector<std::string> words{"--no-literal-pathspecs", "hook", "run", "--ignore-missing"};
  if (!input.empty()) words.emplace_back("--to-stdin=/dev/stdin");
  words.insert(words.end(), {event, "--"});
  words.insert(words.end(), arguments.begin(), arguments.end());
  ProcessResult result = git_.try_run(words, options);
  if (result.status != status_of_wrong_usage || result.err.find("to-stdin") == std::string::npos) return result;
  // Git before 2.40 cannot give a hook any input, and knows only hooks that are files.
  const std::string script = fmt::format(R"(hook=$(git rev-parse --git-path hooks)/{}
    if test -x "$hook"; then "$hook" "$@"; fi)",
                                         event);
  return git_.try_run(as_alias(script, arguments), options);
}

void UserHooks::require_in_sight(const std::string& event) const {
  if (!hidden_.contains(event)) return;
  const fs::path hook = directory_ / event;
  const fs::path missing = fs::weakly_canonical(fs::is_symlink(hook) ? hook : directory_);
  throw HookRefusal(fmt::format("the {} hook of {} is outside the sandbox", event, name_),
                    options_.grant_command(missing) + " lets it run.", false);
}

void UserHooks::require(const std::string& event, const std::vector<std::string>& arguments, const std::string& hint,
                        const std::string& input) const {
  if (!has(event)) return;
  require_in_sight(event);
  const std::string subject = fmt::format("the {} hook of {}", event, name_);
  const ProcessResult result = run(event, arguments, input);
  if (const std::string output = end_of_output(result); !output.empty()) options_.notice(output);
  if (result.timed_out) {
    throw HookRefusal(
        fmt::format("{} had not ended after {} s (merge.verify_timeout)", subject, options_.timeout.count()), hint,
        true);
  }
  if (result.status != 0) {
    throw HookRefusal(fmt::format("{} failed with exit status {}", subject, result.status), hint, result.truncated);
  }
}

void UserHooks::tell(const std::string& event, const std::vector<std::string>& arguments) const try {
  require(event, arguments, "");
} catch (const HookRefusal& refusal) {
  options_.notice(std::string(trim(fmt::format("warning: {}. {}", refusal.what(), refusal.hint()))));
}

std::string UserHooks::write_file(const std::string& name, const std::string& content) const {
  const char* script = R"(file=$(git rev-parse --git-path "$1") && cat > "$file" && printf %s "$file")";
  return git_.run(as_alias(script, {name}), {.input = content});
}

std::string UserHooks::read_message(const std::string& path) const {
  const char* script = R"sh(case $(git config commit.cleanup) in strip) comments=-s ;; *) comments= ;; esac
    git stripspace $comments < "$1")sh";
  return git_.run(as_alias(script, {path}));
}

}  // namespace banyan
