#pragma once

#include <span>
#include <string_view>

namespace banyan {

struct PageFile {
  std::string_view path;  // as in a URL
  std::string_view content;
};

/// What Vite made of web/. cmake/build_page.cmake writes the definition.
std::span<const PageFile> page_files();

}  // namespace banyan
