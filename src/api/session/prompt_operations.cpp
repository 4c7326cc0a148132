// Rules and skills on demand, and completion of mentions.
#include "api/session/chat_replies.h"
#include "api/session/rules_view.h"
#include "api/typed.h"
#include "chat/given_rules.h"
#include "chat/mentions.h"
#include "repository/changed_files.h"
#include "session/session.h"

namespace banyan {
namespace {

struct GuideText {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(GuideText, (), (text));

struct RulesArguments {
  BANYAN_OPTION(std::optional<std::string>, name, "");
};
BOOST_DESCRIBE_STRUCT(RulesArguments, (), (name));

GuideText rules_tool(Request& request, const RulesArguments& given) {
  const auto session = request.session();
  const auto named = given.name ? files_in_roots(*session, {*given.name}) : std::vector<fs::path>();
  const Rulebook book = session_rulebook(*session, request.stop(), named);
  const RuleDelivery delivery =
      given.name ? load_rule(book, *given.name) : deliver_rules(session->scope(), book, {}, {});
  if (is_from_model(request)) note_given_rules(*session, delivery.given);
  return {delivery.text};
}

std::string rules_tool_text(const GuideText& rules) {
  return rules.text.empty() ? "No rules or skills.\n" : rules.text;
}

struct SkillArguments {
  BANYAN_REQUIRED(std::string, name, "");
};
BOOST_DESCRIBE_STRUCT(SkillArguments, (), (name));

GuideText skill_tool(Request& request, const SkillArguments& given) {
  const auto session = request.session();
  // One in a subfolder is named `root:folder:name`.
  const auto folder = files_in_roots(*session, {given.name.substr(0, given.name.rfind(':'))});
  return {load_skill(session_rulebook(*session, request.stop(), folder), given.name)};
}

struct MentionArguments {
  BANYAN_REQUIRED(std::string, text, "The prompt up to the cursor");
};
BOOST_DESCRIBE_STRUCT(MentionArguments, (), (text));

std::optional<Completion> complete_mention_in_text(Request& request, const MentionArguments& given) {
  const PromptSources sources = prompt_sources(*request.session(), request.stop());
  // A notice would break into the line that is being typed.
  const auto changed = [&] {
    return changed_files(*request.session(), sources.boundary, [](const auto&) {}, request.stop());
  };
  return complete_mention(sources, {request.services().tables, changed}, given.text);
}

}  // namespace

Operations prompt_operations() {
  return {
      {.name = "rules",
       .door = Door::tool,
       .summary =
           "Get every root's standing rules, and a list of its other rules and skills. With name, load that rule.",
       .handler = handler_of<rules_tool, rules_tool_text>},
      {.name = "skill",
       .door = Door::tool,
       .summary = "Load a skill's instructions, by name or root:name.",
       .handler = handler_of<skill_tool, &GuideText::text>},
      {.name = "mention.complete",
       .door = Door::internal,
       .summary = "List the mentions that the end of a text may become",
       .handler = handler_of<complete_mention_in_text>},
  };
}

}  // namespace banyan
