// Rules and skills on demand, and completion of mentions.
#include "api/areas.h"
#include "api/session/rules_view.h"
#include "chat/given_rules.h"
#include "chat/mentions.h"
#include "prompt/completion.h"
#include "repository/changed_files.h"
#include "session/session.h"

namespace banyan {
namespace {

Reply rules_tool(Request& request) {
  const auto session = request.session();
  const auto named = request.has("name") ? files_in_roots(*session, {request.text("name")}) : std::vector<fs::path>();
  const Rulebook book = session_rulebook(*session, request.stop(), named);
  const RuleDelivery delivery =
      request.has("name") ? load_rule(book, request.text("name")) : deliver_rules(session->scope(), book, {}, {});
  if (is_from_model(request)) note_given_rules(*session, delivery.given);
  return {delivery.text.empty() ? "No rules or skills.\n" : delivery.text, json::object{{"text", delivery.text}}};
}

Reply skill_tool(Request& request) {
  const std::string text = load_skill(session_rulebook(*request.session(), request.stop()), request.text("name"));
  return {text, json::object{{"text", text}}};
}

Reply complete_mention_in_text(Request& request) {
  const PromptSources sources = prompt_sources(*request.session(), request.stop());
  // A notice would break into the line that is being typed.
  const auto changed = [&] {
    return changed_files(*request.session(), sources.boundary, [](const auto&) {}, request.stop());
  };
  const auto completion = complete_mention(sources, {request.services().tables, changed}, request.text("text"));
  if (!completion) return {};
  return {.data = {{"start", completion->start},
                   {"candidates", to_array(completion->candidates)},
                   {"left_out", completion->left_out}}};
}

}  // namespace

Operations prompt_operations() {
  return {
      {.name = "rules",
       .door = Door::tool,
       .summary =
           "Get every root's standing rules, and a list of its other rules and skills. With name, load that rule.",
       .params = {{.name = "name"}},
       .handler = rules_tool},
      {.name = "skill",
       .door = Door::tool,
       .summary = "Load a skill's instructions, by name or root:name.",
       .params = {{.name = "name", .required = true}},
       .handler = skill_tool},
      {.name = "mention.complete",
       .door = Door::internal,
       .summary = "List the mentions that the end of a text may become",
       .params = {{.name = "text", .help = "The prompt up to the cursor", .required = true}},
       .handler = complete_mention_in_text},
  };
}

}  // namespace banyan
