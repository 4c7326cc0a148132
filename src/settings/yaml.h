#pragma once

#include <yaml-cpp/yaml.h>

#include <string>

namespace banyan {

/// Throws `YAML::Exception`, which names the limit if the text is nested too deeply.
YAML::Node parse_yaml(const std::string& text);

}  // namespace banyan
