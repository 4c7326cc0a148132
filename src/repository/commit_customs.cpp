#include "repository/commit_customs.h"

#include <algorithm>

#include "base/text.h"
#include "git/repository.h"
#include "sandbox/git_views.h"

namespace banyan {
namespace {

bool holds_hook_files(const fs::path& git_dir) {
  std::error_code absent;
  return std::ranges::any_of(fs::directory_iterator(git_dir / "hooks", absent),
                             [](const fs::directory_entry& entry) { return entry.path().extension() != ".sample"; });
}

}  // namespace

Customs commit_customs(const SessionScope& session, const Git& git, const fs::path& work_tree) {
  const fs::path view = renew_view(session.sandbox_policy(), work_tree);
  // Banyan's own git has other settings in that variable.
  if (session.caller().env.contains("GIT_CONFIG_PARAMETERS")) return {};
  const ProcessResult found =
      git.try_run({"config", "-z", "--get-regexp", R"(^(core\.hookspath|hook\..*\.event|commit\.gpgsign)$)"});
  if (found.status > 1) return {};
  const auto repository = repository_at(work_tree);
  Customs customs{!repository || holds_hook_files(repository->common_dir) || (!view.empty() && holds_hook_files(view)),
                  false};
  for (const std::string_view setting : split(found.out, '\0')) {
    if (setting == "core.hookspath\n/dev/null") continue;  // as `without_hooks` has set it
    if (setting.starts_with("commit.")) {
      customs.may_sign = setting != "commit.gpgsign\nfalse";
    } else {
      customs.may_have_hooks = true;
    }
  }
  return customs;
}

}  // namespace banyan
