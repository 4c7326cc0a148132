#include "chat/prompt.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "chat/chat_record.h"
#include "chat/given_rules.h"
#include "chat/shared_context.h"
#include "deps/graph.h"
#include "files/encoding.h"
#include "governance/proposal_briefing.h"
#include "session/briefing.h"
#include "session/in_direction.h"

namespace banyan {

void require_valid_prompt(std::string_view text) {
  if (trim(text).empty()) {
    throw Error(ErrorKind::usage, "the prompt is empty",
                "Give one with -p or on stdin, or run `banyan` on a terminal.");
  }
  if (text.size() > prompt_limit) {
    throw Error(ErrorKind::refused, "the prompt is over the limit of " + human_size(prompt_limit),
                "Put the text in a file in one of the roots, and name the file in the prompt.");
  }
  if (!is_utf8(text) || text.find('\0') != std::string_view::npos) {
    throw Error(ErrorKind::usage, "the prompt is not UTF-8 text",
                "Convert it first, with `iconv -t UTF-8` for instance.");
  }
}

AssembledPrompt assemble_prompt(const SessionScope& session, const Introduction& introduction, const std::string& text,
                                const std::stop_token& stop) {
  std::vector<ContentBlock> blocks;
  if (!introduction.history.empty()) {
    blocks.push_back({fmt::format(
        "This conversation began earlier. Here is its record, for context only: do not repeat its actions.\n"
        "<earlier-conversation>\n{}\n</earlier-conversation>\n\n",
        introduction.history)});
    if (!introduction.earlier_images.empty()) blocks.push_back({"The images that came with those prompts:\n"});
    blocks.insert(blocks.end(), introduction.earlier_images.begin(), introduction.earlier_images.end());
  }
  if (introduction.roots) {
    blocks.push_back(
        {fmt::format("<scope>\n{}\n</scope>\n\n",
                     trim(describe_roots(session.scope(), root_states(session)) + describe_direction(session) +
                          describe_dependencies(session.for_agent().boundary())))});
    blocks.push_back({fmt::format("<tools>\n{}</tools>\n\n", tool_advice)});
    if (std::string context = shared_context(session); !context.empty()) blocks.push_back({std::move(context)});
  }
  const PromptFraming& framing = introduction.framing;
  if (const std::string role = introduction.roots && framing.role ? framing.role(session) : ""; !role.empty()) {
    blocks.push_back({fmt::format("<role>\n{}\n</role>\n\n", role)});
  } else if (introduction.roots && !session.record().narrowed && session.record().kind != SessionKind::mediator) {
    const std::string method = splitting_instruction(session.for_agent().boundary());
    if (!method.empty()) blocks.push_back({fmt::format("<changes>\n{}</changes>\n\n", method)});
  }
  if (!introduction.framing.news.empty()) {
    blocks.push_back({fmt::format("<team>\n{}\n</team>\n\n", trim(introduction.framing.news))});
  }
  if (std::string brief = introduction.ledgers && framing.brief ? framing.brief(session, introduction.roots) : "";
      !brief.empty()) {
    blocks.push_back({std::move(brief)});
  }
  std::map<std::string, std::string> notes_by_tag;
  for (const std::string& note : introduction.notes) {
    notes_by_tag[note.starts_with(answer_note_start) ? "answers" : "undone"] += note + '\n';
  }
  for (const auto& [tag, notes] : notes_by_tag) blocks.push_back({fmt::format("<{0}>\n{1}</{0}>\n\n", tag, notes)});
  Attachments attached = framing.mentions;
  attached.files.insert(attached.files.end(), introduction.touched.begin(), introduction.touched.end());
  const Rulebook book = session_rulebook(session, stop, attached.files);
  note_given_rules(session, loaded_by_reading(session.scope(), book, introduction.read));
  RuleDelivery rules = deliver_rules(session.scope(), book, attached.files, given_rules(session));
  if (!rules.text.empty()) blocks.push_back({fmt::format("<rules>\n{}\n</rules>\n\n", trim(rules.text))});
  if (!attached.text.empty()) {
    blocks.push_back(
        {fmt::format("What the message below mentions with @:\n<mentions>\n{}\n</mentions>\n\n", trim(attached.text))});
  }
  blocks.push_back({text});
  rules.notices.insert(rules.notices.end(), attached.notices.begin(), attached.notices.end());
  return {std::move(blocks), std::move(rules.notices), std::move(rules.given)};
}

}  // namespace banyan
