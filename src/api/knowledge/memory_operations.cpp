// The agent's tools for knowledge, and a person's commands for the part of it that is a project's memory.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/knowledge/knowledge_view.h"
#include "api/tools/tool_paths.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t recall_page_bytes = 20'000;

KnowledgeOwners memory_of_root(const Root& root) {
  return root.project_id.empty() ? KnowledgeOwners() : KnowledgeOwners{"", {root.project_id}};
}

Reply remember_tool(Request& request) {
  KnowledgeView view(request);
  const auto references = request.list("evidence");
  if (request.has("id")) {
    KnowledgeEntry entry = view.named();
    if (request.has("text")) entry.text = request.text("text");
    return view.show(view.confirm(std::move(entry), references), true);
  }
  const Root* root = root_argument_of(request);
  if (root != nullptr && request.flag("shared")) throw Error(ErrorKind::usage, "give root or shared, not both");
  if (root == nullptr && !request.flag("shared") && references.empty()) root = &request.scope().active();
  KnowledgeEntry entry = view.draft(root);
  entry.text = request.text("text");
  entry.evidence = view.record(references);
  entry = view.store().add(std::move(entry));
  return {fmt::format("Remembered for {} as {}.\n", view.owner_name(entry), entry.id), view.show(entry, false).data};
}

Reply recall_tool(Request& request) {
  KnowledgeView view(request);
  Reply reply{.data = json::array()};
  if (request.has("id")) {
    view.list(reply, view.named(), true);
    return reply;
  }
  const Root* named = root_argument_of(request);
  const Root& root = named != nullptr ? *named : request.scope().active();
  const std::string query = request.text("query");
  KnowledgeOwners owners = memory_of_root(root);
  owners.workspace_id = view.owners().workspace_id;
  const auto found = view.store().of(owners, query);
  const auto offset = static_cast<std::size_t>(request.number("offset", 0));
  std::size_t next = offset;
  while (next < found.size() && reply.text.size() < recall_page_bytes) view.list(reply, found[next++]);
  if (found.empty()) {
    reply.text = fmt::format("No memories{} in {}.\n", query.empty() ? "" : " match", root.name);
  } else if (next == offset) {
    request.notice(fmt::format("Offset {} is past the end: the total is {}.", offset, found.size()));
  } else if (next < found.size()) {
    request.notice(fmt::format("Showing {}-{} of {}. Continue with offset {}.", offset + 1, next, found.size(), next));
  }
  if (named != nullptr) return reply;
  for (const Root& other : request.scope().roots) {
    const std::size_t count = &other == &root ? 0 : view.store().of(memory_of_root(other), query).size();
    if (count > 0) request.notice(fmt::format("The root {} has {}.", other.name, count));
  }
  return reply;
}

Reply list_memories(Request& request) {
  KnowledgeView view(request);
  Reply reply{.data = json::array()};
  const Root* named = root_argument_of(request);
  if (request.flag("all")) {
    if (named != nullptr) throw Error(ErrorKind::usage, "--all cannot go with a root");
    for (const KnowledgeEntry& memory : view.store().all_memories()) view.list(reply, memory);
  } else {
    for (const Root* root : named != nullptr ? std::vector{named} : request.scope().search_order()) {
      for (const KnowledgeEntry& memory : view.store().of(memory_of_root(*root))) view.list(reply, memory);
    }
  }
  if (reply.text.empty()) request.notice("No memories.");
  return reply;
}

Reply forget_memory(Request& request) {
  Knowledge knowledge(request.services().database);
  const auto memory = knowledge.with_id(request.text("id"));
  if (!memory || !memory->workspace_id.empty()) {
    throw Error(ErrorKind::not_found, fmt::format("there is no memory {}", utf8_prefix(request.text("id"), 100)),
                "`banyan memory list --all` shows them.");
  }
  return forget_entry(knowledge, *memory);
}

}  // namespace

Operations memory_operations() {
  const Param root{.name = "root"};
  return {
      {.name = "remember",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Save a lasting fact for later sessions: a project's, or with shared or evidence the workspace's. "
                  "It turns suspect when its evidence changes; id confirms or corrects it.",
       .params = {{.name = "text"},
                  root,
                  {"evidence", "As root:path:3-5", ParamType::list},
                  {"shared", "", ParamType::flag},
                  {.name = "id"}},
       .handler = remember_tool},
      {.name = "recall",
       .door = Door::tool,
       .summary = "Read the workspace's knowledge and a project's memories: all, those with every word of query, or "
                  "one by id.",
       .params = {{.name = "query"}, {.name = "id"}, root, {"offset", "", ParamType::number}},
       .handler = recall_tool},
      {.name = "forget",
       .door = Door::tool,
       .effect = Effect::discards,
       .summary = "Delete a memory.",
       .params = {{.name = "id", .required = true}},
       .handler = forget_named_entry},
      {.name = "memory.list",
       .summary = "Show what agents remember about the projects in scope",
       .params = {optional_positional("root", "Only this root"),
                  {"all", "Of every project, in scope or not", ParamType::flag}},
       .handler = list_memories},
      {.name = "memory.forget",
       .effect = Effect::records,
       .summary = "Delete a memory",
       .params = {positional("id", "As `memory list` shows it")},
       .handler = forget_memory},
  };
}

}  // namespace banyan
