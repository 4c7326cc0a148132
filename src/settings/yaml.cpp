#include "settings/yaml.h"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>

namespace banyan {

YAML::Node parse_yaml(const std::string& text) try {
  return YAML::Load(text);
} catch (const YAML::DeepRecursion& error) {
  throw YAML::ParserException(error.mark,
                              fmt::format("it is over the limit of {} levels of nesting", error.depth() - 1));
}

}  // namespace banyan
