#include "settings/toml_as_json.h"

#include <toml++/toml.h>

#include <sstream>

namespace banyan {

json::value toml_as_json(std::string_view text) {
  std::ostringstream converted;
  try {
    converted << toml::json_formatter(toml::parse(text));
  } catch (const toml::parse_error&) {
    return {};
  }
  json::error_code too_deep;
  return json::parse(converted.str(), too_deep);
}

}  // namespace banyan
