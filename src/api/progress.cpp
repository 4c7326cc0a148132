#include "api/progress.h"

#include "api/request.h"

namespace banyan {

void show_progress(Request& request, const std::string& text) {
  request.client().event(json::object{{"type", "progress"}, {"text", text}});
}

std::function<void(const std::string&)> progress_shower(Request& request) {
  return [&request](const std::string& text) { show_progress(request, text); };
}

}  // namespace banyan
