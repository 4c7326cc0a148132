#include "git/hooks.h"

#include <fmt/format.h>

namespace banyan {

Git without_hooks(const Git& git) {
  std::string settings = "'core.hooksPath=/dev/null' 'core.fsmonitor=false' 'gc.auto=0' 'maintenance.auto=false'";
  // Hooks in the config do not heed core.hooksPath, and git has no one switch for them all.
  for (const char* event :
       {"applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit", "prepare-commit-msg",
        "commit-msg", "post-commit", "pre-rebase", "post-checkout", "post-merge", "pre-push", "reference-transaction",
        "pre-auto-gc", "post-rewrite", "post-index-change"}) {
    settings += fmt::format(" 'hook.{}.enabled=false'", event);
  }
  return git.with({{"GIT_CONFIG_PARAMETERS", settings}});
}

}  // namespace banyan
