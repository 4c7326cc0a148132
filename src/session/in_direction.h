#pragma once

#include <string>
#include <vector>

// What a session needs because it is in a direction.
namespace banyan {

class SessionScope;
class Sessions;
struct Direction;

/// Throws while it is being opened or removed.
void require_ready(const Direction& direction);

/// Brings git in step, on the mainline too, and returns what the user must know: a branch that moved on both sides or
/// could not be carried, and a worktree that is off its branch.
std::vector<std::string> git_notices(const SessionScope& session);

/// What a model is told of the direction: its goal, branches and ports, and the roots that it shares.
std::string describe_direction(const SessionScope& session);

/// Stops the sessions that run although their worktree has gone. It is called every second.
void tend_directions(Sessions& sessions);

}  // namespace banyan
