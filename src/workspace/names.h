#pragma once

#include <set>
#include <string>
#include <vector>

#include "os/files.h"

namespace banyan {

/// Whether the name can stand before the colon of `root:path`, and after an option.
bool is_usable_name(const std::string& name);

/// Throws unless the name is usable. `what` is for the message.
void check_name(const std::string& name, std::string_view what);

/// The text as a name that needs no quotes in a shell or a mention.
std::string typeable_name(std::string_view text);

/// A name for each directory, different from each other and from `taken`.
/// Directories that would share one, as x/app and y/app do, take their parents' too: x-app and y-app.
std::vector<std::string> unique_names(const std::vector<fs::path>& directories, std::set<std::string> taken);

}  // namespace banyan
