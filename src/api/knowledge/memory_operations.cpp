// The agent's tools for knowledge, and a person's commands for the part of it that is a project's memory.
#include <fmt/format.h>

#include "api/knowledge/knowledge_view.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t recall_page_bytes = 20'000;

KnowledgeOwners memory_of_root(const Root& root) {
  return root.project_id.empty() ? KnowledgeOwners() : KnowledgeOwners{"", {root.project_id}};
}

struct RememberArguments {
  BANYAN_OPTION(std::optional<std::string>, text, "");
  BANYAN_OPTION(std::string, root, "");
  BANYAN_OPTION(Strings, evidence, "As root:path:3-5");
  BANYAN_OPTION(bool, shared, "");
  BANYAN_OPTION(std::optional<std::string>, id, "");
};
BOOST_DESCRIBE_STRUCT(RememberArguments, (), (text, root, evidence, shared, id));

ShownEntry remember_tool(Request& request, const RememberArguments& given) {
  KnowledgeView view(request);
  if (given.id) {
    KnowledgeEntry entry = view.named(*given.id);
    if (given.text) entry.text = *given.text;
    return view.show(view.confirm(std::move(entry), given.evidence));
  }
  const Root* root = root_argument_of(request);
  if (root != nullptr && given.shared) throw Error(ErrorKind::usage, "give root or shared, not both");
  if (root == nullptr && !given.shared && given.evidence.empty()) root = &request.scope().active();
  KnowledgeEntry entry = view.draft(root);
  entry.text = given.text.value_or("");
  entry.evidence = view.record(given.evidence);
  return view.show(view.store().add(std::move(entry)));
}

std::string remembered_text(const ShownEntry& entry, const RememberArguments& given) {
  return given.id ? full_entry_text(entry) : fmt::format("Remembered for {} as {}.\n", entry.owner, entry.id);
}

struct RecallArguments {
  BANYAN_OPTION(std::string, query, "");
  BANYAN_OPTION(std::optional<std::string>, id, "");
  BANYAN_OPTION(std::string, root, "");
  BANYAN_OPTION(std::int64_t, offset, "");
};
BOOST_DESCRIBE_STRUCT(RecallArguments, (), (query, id, root, offset));

struct Recalled {
  std::vector<ShownEntry> entries;
  std::string text;  // whose length ends a page
};
const std::vector<ShownEntry>& json_view(const Recalled& recalled) { return recalled.entries; }

Recalled recall_tool(Request& request, const RecallArguments& given) {
  KnowledgeView view(request);
  Recalled reply;
  if (given.id) {
    reply.text = full_entry_text(reply.entries.emplace_back(view.show(view.named(*given.id))));
    return reply;
  }
  const Root* named = root_argument_of(request);
  const Root& root = named != nullptr ? *named : request.scope().active();
  const std::string& query = given.query;
  KnowledgeOwners owners = memory_of_root(root);
  owners.workspace_id = view.owners().workspace_id;
  const auto found = view.store().of(owners, query);
  const auto offset = static_cast<std::size_t>(given.offset);
  std::size_t next = offset;
  while (next < found.size() && reply.text.size() < recall_page_bytes) {
    reply.text += entry_text(reply.entries.emplace_back(view.show(found[next++])));
  }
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

struct MemoryListArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::string, root, "Only this root");
  BANYAN_OPTION(bool, all, "Of every project, in scope or not");
};
BOOST_DESCRIBE_STRUCT(MemoryListArguments, (), (root, all));

std::vector<ShownEntry> list_memories(Request& request, const MemoryListArguments& given) {
  KnowledgeView view(request);
  std::vector<ShownEntry> memories;
  const Root* named = root_argument_of(request);
  if (given.all) {
    if (named != nullptr) throw Error(ErrorKind::usage, "--all cannot go with a root");
    for (const KnowledgeEntry& memory : view.store().all_memories()) memories.push_back(view.show(memory));
  } else {
    for (const Root* root : named != nullptr ? std::vector{named} : request.scope().search_order()) {
      for (const KnowledgeEntry& memory : view.store().of(memory_of_root(*root))) memories.push_back(view.show(memory));
    }
  }
  if (memories.empty()) request.notice("No memories.");
  return memories;
}

struct NamedMemory {
  BANYAN_POSITIONAL(std::string, id, "As `memory list` shows it");
};
BOOST_DESCRIBE_STRUCT(NamedMemory, (), (id));

KnowledgeEntry forget_memory(Request& request, const NamedMemory& given) {
  Knowledge knowledge(request.services().database);
  const auto memory = knowledge.with_id(given.id);
  if (!memory || !memory->workspace_id.empty()) {
    throw Error(ErrorKind::not_found, fmt::format("there is no memory {}", utf8_prefix(given.id, 100)),
                "`banyan memory list --all` shows them.");
  }
  knowledge.forget(memory->id);
  return *memory;
}

}  // namespace

Operations memory_operations() {
  return {
      {.name = "remember",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Save a lasting fact for later sessions: a project's, or with shared or evidence the workspace's. "
                  "It turns suspect when its evidence changes; id confirms or corrects it.",
       .handler = handler_of<remember_tool, remembered_text>},
      {.name = "recall",
       .door = Door::tool,
       .summary = "Read the workspace's knowledge and a project's memories: all, those with every word of query, or "
                  "one by id.",
       .handler = handler_of<recall_tool, &Recalled::text>},
      {.name = "forget",
       .door = Door::tool,
       .effect = Effect::discards,
       .summary = "Delete a memory.",
       .handler = handler_of<forget_entry<IdArgument>, forgotten_text>},
      {.name = "memory.list",
       .summary = "Show what agents remember about the projects in scope",
       .handler = handler_of<list_memories, entries_text>},
      {.name = "memory.forget",
       .effect = Effect::records,
       .summary = "Delete a memory",
       .handler = handler_of<forget_memory, forgotten_text>},
  };
}

}  // namespace banyan
