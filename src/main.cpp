#include "agent/codex_relay.h"
#include "agent/prompt_hooks.h"
#include "cli/agent_hook.h"
#include "cli/command_line.h"
#include "deps/installer_stand_in.h"
#include "sandbox/roles.h"
#include "signing/stand_in.h"

int main(int argc, char** argv) {
  if (argc > 0 && banyan::is_installer_name(argv[0])) return banyan::stand_in_for_installer(argv);
  banyan::take_sandbox_role(argc, argv);
  if (argc > 1 && argv[1] == banyan::hook_argument) return banyan::run_agent_hook({argv + 2, argv + argc});
  if (argc > 1 && banyan::is_call_from_git(argv[1])) return banyan::stand_in_for_key_program({argv + 1, argv + argc});
  if (argc > 1 && banyan::is_call_from_codex_adapter(argv[1])) return banyan::run_codex_relay({argv + 1, argv + argc});
  return banyan::run_command_line({argv + 1, argv + argc});
}
