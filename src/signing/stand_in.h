#pragma once

#include <string>
#include <string_view>
#include <vector>

// Banyan's binary as git's gpg or ssh-keygen, in a sandbox. Git gives that program no argument of the user's choice, so
// it is recognised by git's own.
namespace banyan {

bool is_call_from_git(std::string_view first_argument);

/// Passes the call to the sandbox's `SigningService`, and returns the exit status.
int stand_in_for_key_program(const std::vector<std::string>& arguments) noexcept;

}  // namespace banyan
