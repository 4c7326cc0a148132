#pragma once

#include <string_view>

namespace banyan {

/// By the conventions for its name and folders. Benchmarks, fixtures and the code in manuals count too.
bool is_test_or_example(std::string_view path);

}  // namespace banyan
