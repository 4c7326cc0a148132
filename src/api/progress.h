#pragma once

#include <functional>
#include <string>

namespace banyan {

class Request;

/// Says what long work is at, to whoever watches it. Unlike a notice it passes: each text replaces the one before, and
/// none outlasts the call. Safe from several threads.
void show_progress(Request& request, const std::string& text);

/// `show_progress`, for lower layers.
std::function<void(const std::string&)> progress_shower(Request& request);

}  // namespace banyan
