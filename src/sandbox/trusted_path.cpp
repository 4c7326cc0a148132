#include "sandbox/trusted_path.h"

#include "base/text.h"
#include "sandbox/plan.h"
#include "sandbox/toolchains.h"

namespace banyan {

std::string trusted_search_path(const SandboxPolicy& policy) {
  MountTable table({}, untrusted_paths(policy));
  const std::string search_path = variable(policy.caller.env, "PATH");
  std::vector<std::string> kept;
  for (const auto directory : split(search_path, ':')) {
    const auto real = table.resolve(directory);
    if (real && table.is_trusted(*real) && !lies_in_checkout(*real, policy.caller.home())) {
      kept.emplace_back(directory);
    }
  }
  kept.insert(kept.end(), {"/usr/bin", "/bin"});
  return join(kept, ":");
}

}  // namespace banyan
