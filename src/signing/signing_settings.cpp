#include "signing/signing_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/harmless.h"
#include "os/file_times.h"
#include "sandbox/backend.h"
#include "sandbox/plan.h"
#include "sandbox/trusted_path.h"

namespace banyan {
namespace {

constexpr std::chrono::seconds config_patience{10};

/// One of `git config --list -z`: `section.subsection.name`, and the value on the next line.
GitConfigEntry listed_setting(std::string_view record) {
  const std::size_t end = std::min(record.find('\n'), record.size());
  const std::string_view key = record.substr(0, end);
  const std::size_t first = key.find('.');
  const std::size_t last = key.rfind('.');
  return {fmt::format("{}.{}", key.substr(0, first), key.substr(last + 1)),
          end < record.size() ? std::string(record.substr(end + 1)) : "true",
          first == last ? "" : std::string(key.substr(first + 1, last - first - 1))};
}

}  // namespace

SigningSettings::SigningSettings(const SandboxPolicy& policy,
                                 const std::vector<std::shared_ptr<const RootBaseline>>& baselines,
                                 const fs::path& directory)
    : policy_(policy), untrusted_(untrusted_paths(policy)), since_(now()) {
  for (const auto& baseline : baselines) {
    since_ = std::min(since_, baseline->taken);
    if (baseline->repository) untrusted_.push_back(baseline->repository->common_dir);
  }
  // The system's directories stay read-only beneath a root at `/`.
  std::erase(untrusted_, "/");
  std::error_code absent;
  const fs::path real = fs::canonical(directory, absent);
  const auto here = absent || policy.scope.owner(real) == nullptr ? std::nullopt : enclosing_repository(real);
  const auto known = std::ranges::find_if(baselines, [&](const auto& baseline) {
    return here && baseline->repository && baseline->repository->work_tree == here->work_tree;
  });
  if (known == baselines.end()) {
    read(here, nullptr);
  } else {
    read((*known)->repository, known->get());
  }
}

void SigningSettings::read(const std::optional<Repository>& repository, const RootBaseline* baseline) {
  Environment place{{"GIT_DIR", "/dev/null"}};
  if (repository) {
    work_tree_ = repository->work_tree;
    place = {{"GIT_DIR", repository->git_dir}, {"GIT_COMMON_DIR", repository->common_dir}};
  }
  const ProcessResult listing = run({"git", "--no-pager", "config", "--list", "-z", "--show-scope", "--show-origin"},
                                    {.timeout = config_patience}, place);
  if (listing.status != 0) throw Error(ErrorKind::failed, fmt::format("git's settings fail: {}", trim(listing.err)));
  const auto records = split(listing.out, '\0');
  // Git does not say which include led to a file, so one that is not the user's casts doubt on the rest of its scope.
  std::string_view doubted_scope;
  for (std::size_t at = 0; at + 2 < records.size(); at += 3) {
    const std::string_view scope = records[at];
    const std::string_view origin = records[at + 1];
    const GitConfigEntry entry = listed_setting(records[at + 2]);
    Value value{entry.value};
    if (origin.starts_with("file:")) {
      value.file = origin.substr(origin.find(':') + 1);
      const bool unknown = baseline == nullptr && (scope == "local" || scope == "worktree");
      value.source = source_of(entry, value.file, !unknown && scope != doubted_scope, baseline);
    }
    if (entry.key.starts_with("include") && value.source != Source::user) doubted_scope = scope;
    std::string key(records[at + 2].substr(0, records[at + 2].find('\n')));
    if (key == "gpg.program") key = "gpg.openpgp.program";
    const auto [known, is_new] = values_.try_emplace(key, value);
    const bool only_repeats = known->second.text == value.text && known->second.source < value.source;
    if (!is_new && !only_repeats) known->second = std::move(value);
  }
}

SigningSettings::Source SigningSettings::source_of(const GitConfigEntry& entry, const fs::path& file,
                                                   bool included_safely, const RootBaseline* baseline) const {
  if (baseline != nullptr && baseline->configs.contains(file)) {
    const bool is_as_it_was = std::ranges::count(*baseline->configs.at(file), entry) > 0;
    const bool sessions_can_set =
        (is_harmless(entry) && !decides_authorship(entry.key)) || sandbox_backend(policy_).is_landlock();
    return is_as_it_was || !sessions_can_set ? Source::user : Source::doubtful;
  }
  if (included_safely && is_out_of_sessions_reach(file)) return Source::user;
  const auto status = try_followed_status(file);
  return status && status->changed_ns / 1'000'000 < since_ ? Source::old : Source::doubtful;
}

bool SigningSettings::is_out_of_sessions_reach(const fs::path& path) const {
  MountTable table({}, untrusted_);
  const auto real = table.resolve(path);
  return real && table.is_trusted(*real);
}

std::string SigningSettings::text(const std::string& key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return {};
  if (found->second.source != Source::doubtful) return found->second.text;
  throw Error(ErrorKind::refused,
              fmt::format("{} is set in {}, which changed while a session ran", key, found->second.file.string()),
              "If that setting is yours, end what runs there and try again.");
}

fs::path SigningSettings::path(const std::string& key) const {
  const std::string typed = text(key);
  if (typed.empty()) return {};
  return typed.starts_with("~/") ? policy_.caller.absolute(typed) : work_tree_ / typed;
}

std::string SigningSettings::command(const std::string& key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return {};
  if (found->second.source == Source::user) return found->second.text;
  throw Error(ErrorKind::refused,
              fmt::format("{} is set in {}, which a session may have written", key, found->second.file.string()),
              "Set it in a git config that lies outside the projects.");
}

std::string SigningSettings::identity() const {
  // Git tidies the name, and falls back on variables and the account. It is given only the values that have passed.
  std::vector<std::string> argv{"git", "--no-pager"};
  for (const char* key : {"user.name", "user.email", "committer.name", "committer.email"}) {
    if (values_.contains(key)) argv.insert(argv.end(), {"-c", fmt::format("{}={}", key, text(key))});
  }
  argv.insert(argv.end(), {"var", "GIT_COMMITTER_IDENT"});
  const ProcessResult result =
      run(argv, {.timeout = config_patience},
          {{"GIT_DIR", "/dev/null"}, {"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}});
  if (result.status != 0) {
    throw Error(ErrorKind::refused, "your git settings do not say who you are", "Set user.name and user.email.");
  }
  return result.out.substr(0, result.out.find('>') + 1);
}

ProcessResult SigningSettings::run(std::vector<std::string> argv, const RunOptions& options,
                                   const Environment& more) const {
  Environment env = policy_.caller.env;
  env["PATH"] = trusted_search_path(policy_);
  // A prompt for a passphrase would take the terminal from under a chat. The others are set in a git hook.
  for (const char* name : {"GPG_TTY", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CONFIG"}) env.erase(name);
  for (const auto& [name, value] : more) env[name] = value;

  std::string& name = argv.at(0);
  const auto program = name.starts_with("~/") ? policy_.caller.absolute(name) : find_program(name, env);
  if (!program) throw Error(ErrorKind::not_found, name + " is not on PATH, outside the projects", "Install it.");
  name = work_tree_ / *program;
  if (!is_out_of_sessions_reach(name)) {
    throw Error(ErrorKind::refused, fmt::format("a session can write {}, so it is not run with your keys", name),
                "Move it out of the projects.");
  }
  return run_process({std::move(argv), "/", std::move(env), policy_.caller.umask}, options);
}

}  // namespace banyan
