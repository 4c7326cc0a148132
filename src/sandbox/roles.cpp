#include "sandbox/roles.h"

#include <unistd.h>

#include "sandbox/landlock_command.h"
#include "sandbox/namespace_command.h"
#include "sandbox/resident.h"

namespace banyan {

void take_sandbox_role(int argc, char** argv) {
  if (argc < 2) return;
  if (argv[1] == namespaces_argument) become_sandbox({argv + 2, argv + argc}, run_as_child);
  if (argv[1] == resident_argument) become_sandbox({argv + 2, argv + argc}, serve_as_resident);
  if (argv[1] == landlock_argument) _exit(run_under_landlock({argv + 2, argv + argc}));
}

}  // namespace banyan
