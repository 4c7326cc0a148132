#pragma once

#include <sys/types.h>

// What a process can give up for good, for itself and all that it starts, without namespaces.
namespace banyan {

/// Root's capabilities, and the right to gain any from a setuid program.
void drop_privileges();

/// A mark that is inherited and cannot be shed.
void mark_as_confined();

/// 0 stands for this process. One that has gone counts as marked, since it may have handed its connections on.
bool is_marked_as_confined(pid_t process);

}  // namespace banyan
