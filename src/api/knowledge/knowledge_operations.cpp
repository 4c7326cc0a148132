// A person's commands for knowledge.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/knowledge/knowledge_view.h"
#include "api/tools/tool_paths.h"
#include "base/text.h"

namespace banyan {
namespace {

std::vector<std::string> evidence_arguments(Request& request) {
  auto references = request.list("evidence");
  for (std::string& reference : references) reference = from_launch_directory(request, reference);
  return references;
}

Reply add_knowledge(Request& request) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.draft(root_argument_of(request));
  entry.text = request.text("text");
  entry.evidence = view.record(evidence_arguments(request));
  entry = view.store().add(std::move(entry));
  if (entry.workspace_id.empty() && !request.has("root")) {
    request.notice(fmt::format("There is no saved workspace here, so it is a memory of {}.", view.owner_name(entry)));
  }
  return {entry.id + '\n', view.show(entry, false).data};
}

Reply list_knowledge(Request& request) {
  KnowledgeView view(request);
  Reply reply{.data = json::array()};
  for (const KnowledgeEntry& entry : view.store().of(view.owners(), join(request.list("words"), " "))) {
    if (!request.flag("suspect") || view.is_suspect(entry)) view.list(reply, entry);
  }
  if (reply.text.empty()) request.notice(request.flag("suspect") ? "No entry is suspect." : "No entries.");
  return reply;
}

Reply show_knowledge(Request& request) {
  KnowledgeView view(request);
  return view.show(view.named(), true);
}

Reply update_knowledge(Request& request) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.named();
  if (request.has("text")) entry.text = request.text("text");
  if (request.flag("no_evidence")) entry.evidence.clear();
  const auto references = evidence_arguments(request);
  return view.show(
      references.empty() ? view.store().revise(std::move(entry)) : view.confirm(std::move(entry), references), true);
}

Reply confirm_knowledge(Request& request) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.named();
  if (request.has("text")) entry.text = request.text("text");
  return view.show(view.confirm(std::move(entry), evidence_arguments(request)), true);
}

}  // namespace

Operations knowledge_operations() {
  const Param id = positional("id", "As `knowledge list` shows it");
  const Param evidence{"evidence", "Lines that bear it out, as root:path:3-5", ParamType::list};
  const Param suspect{"suspect", "Only those whose evidence has changed or gone", ParamType::flag};
  return {
      {.name = "knowledge.add",
       .effect = Effect::records,
       .summary = "Save a fact for all sessions of the workspace, and print its id",
       .params = {positional("text", "The fact"), evidence, {"root", "Keep it as this project's memory instead"}},
       .handler = add_knowledge},
      {.name = "knowledge.list",
       .summary = "Show the workspace's knowledge and its projects' memories",
       .params = {suspect},
       .handler = list_knowledge},
      {.name = "knowledge.search",
       .summary = "Show the entries that hold every word, the best first",
       .params = {positional("words", "Plain text, in any case", ParamType::list), suspect},
       .handler = list_knowledge},
      {.name = "knowledge.show",
       .summary = "Show an entry with the recorded lines of its evidence",
       .params = {id},
       .handler = show_knowledge},
      {.name = "knowledge.update",
       .effect = Effect::records,
       .summary = "Change an entry's text or replace its evidence; new text alone leaves it suspect",
       .params =
           {id, {"text", "The fact"}, evidence, {"no_evidence", "Drop all the evidence that it has", ParamType::flag}},
       .handler = update_knowledge},
      {.name = "knowledge.confirm",
       .effect = Effect::records,
       .summary = "Record an entry's evidence anew, so that it is no longer suspect",
       .params = {id, evidence, {"text", "Correct its text too"}},
       .handler = confirm_knowledge},
      {.name = "knowledge.forget",
       .effect = Effect::records,
       .summary = "Delete an entry",
       .params = {id},
       .handler = forget_named_entry},
  };
}

}  // namespace banyan
