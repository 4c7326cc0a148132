#include "settings/toml_as_json.h"

#include <sstream>

#include "settings/toml.h"

namespace banyan {

json::value toml_as_json(std::string_view text, std::string* problem) {
  std::ostringstream converted;
  try {
    converted << toml::json_formatter(parse_toml(text));
  } catch (const toml::parse_error& cause) {
    if (problem != nullptr) *problem = cause.description();
    return {};
  }
  json::error_code too_deep;
  return json::parse(converted.str(), too_deep);
}

}  // namespace banyan
