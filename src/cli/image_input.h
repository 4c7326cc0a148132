#pragma once

#include <string>
#include <vector>

#include "os/caller.h"

// How images get into a terminal, which itself carries only text.
namespace banyan {

/// Throws unless the file is an image that a prompt can take.
std::string read_image(const fs::path& path);

/// The paths in what a terminal pastes when files are dropped on it: quoted, escaped, bare or as URLs.
/// None unless the text is nothing but absolute paths of image files.
std::vector<fs::path> dropped_images(std::string_view pasted, const Caller& caller);

/// Throws if the desktop's clipboard holds none.
std::string clipboard_image(const Caller& caller);

}  // namespace banyan
