#include "signing/trial_commit.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "signing/signing_service.h"

namespace banyan {
namespace {

constexpr int status_without_identity = 3;
constexpr int status_of_refusing_hook = 4;

/// Without hooks first, to tell their refusal from any other failure.
constexpr const char* trial_script = R"sh(
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY
  scratch=$(mktemp -d) && cd "$scratch" && trap 'rm -rf "$scratch"' EXIT && git init --quiet --initial-branch=trial || exit 1
  git var GIT_COMMITTER_IDENT > /dev/null || exit 3
  git -c core.hooksPath=/dev/null commit --quiet --allow-empty --no-verify --message 'chore: try a commit' || exit 1
  git cat-file commit HEAD
  git commit --quiet --allow-empty --no-gpg-sign --message 'chore: try the hooks' >&2 || exit 4
)sh";

std::string on_one_line(std::string_view output) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(utf8_prefix(output, 2000), '\n')) {
    if (!trim(line).empty()) lines.push_back(printable(valid_utf8(trim(line))));
  }
  return join(lines, " ");
}

std::string described_commit(std::string_view commit) {
  constexpr std::string_view header = "\ncommitter ";
  const std::string_view committer = commit.substr(commit.find(header) + header.size());
  std::string_view signature = "not signed";
  if (commit.find("\ngpgsig") != std::string_view::npos) {
    signature = commit.find("BEGIN SSH SIGNATURE") != std::string_view::npos ? "signed by ssh" : "signed by gpg";
  }
  return fmt::format("as {}, {}", valid_utf8(committer.substr(0, committer.find('>') + 1)), signature);
}

}  // namespace

TrialCommit try_commit(SandboxPolicy policy, Baselines& baselines, const std::stop_token& stop) {
  const SigningService signer(policy, baselines);
  Command command{{"/bin/sh", "-c", trial_script}, "/", policy.caller.env};
  signer.admit(policy, command.env);
  const ProcessResult result =
      confined_runner(std::move(policy))(std::move(command), {.timeout = std::chrono::minutes(2), .stop = stop});
  if (result.status == 0) return {described_commit(result.out)};
  if (result.status == status_without_identity) {
    return {.warning = "git has no global user.name and user.email, so only a repository with its own can commit"};
  }
  const std::string cause = result.timed_out ? "it took too long" : on_one_line(result.err);
  if (result.status == status_of_refusing_hook) return {.warning = "a hook of yours refuses an empty commit: " + cause};
  throw Error(ErrorKind::failed, cause);
}

}  // namespace banyan
