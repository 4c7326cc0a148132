// What sessions remember about a project: the agent's tools, and a person's commands.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/request.h"
#include "base/error.h"
#include "base/text.h"
#include "session/memory.h"
#include "session/session.h"

namespace banyan {
namespace {

constexpr std::size_t recall_page_bytes = 20'000;
constexpr std::size_t longest_recall_query = 500;

Memories memories_of(const Request& request) { return Memories(request.services().database); }

const Root& memory_root(Request& request) {
  std::string name = request.text("root");
  if (name.ends_with(':')) name.pop_back();
  return name.empty() ? request.scope().active() : request.scope().root(name);
}

Error no_such_memory(const std::string& id, std::string hint) {
  return {ErrorKind::not_found, fmt::format("there is no memory {}", utf8_prefix(id, 100)), std::move(hint)};
}

/// One of a project outside the scope is answered like one that does not exist.
std::pair<Memory, const Root*> memory_in_scope(Request& request) {
  if (auto memory = memories_of(request).with_id(request.text("id"))) {
    for (const Root& root : request.scope().roots) {
      if (root.project_id == memory->project_id) return {std::move(*memory), &root};
    }
  }
  throw no_such_memory(request.text("id"), "recall lists those of each root.");
}

/// Adds a memory to a reply whose data is a list.
void list_memory(Reply& reply, const Memory& memory, const std::string& project) {
  reply.text += fmt::format("{} {}, {}\n", memory.id, project, iso_time(memory.created_at).substr(0, 10));
  for (const auto line : split(memory.text, '\n')) reply.text += fmt::format("  {}\n", line);
  reply.data.as_array().push_back(json::object{{"id", memory.id},
                                               {"project", project},
                                               {"project_id", memory.project_id},
                                               {"text", memory.text},
                                               {"created_at", iso_time(memory.created_at)}});
}

std::vector<Memory> matching_memories(const Request& request, const Root& root) {
  const std::string query = request.text("query");
  if (query.size() > longest_recall_query) {
    throw Error(ErrorKind::usage, fmt::format("query is over the limit of {} bytes", longest_recall_query));
  }
  auto found = memories_of(request).of(root);
  std::erase_if(found, [&](const Memory& memory) { return !memory_matches(memory, query); });
  return found;
}

Reply remember_tool(Request& request) {
  const Root& root = memory_root(request);
  const Memory memory = memories_of(request).remember(root, request.text("text"), request.session()->id());
  return {fmt::format("Remembered for {} as {}.\n", root.name, memory.id),
          json::object{{"id", memory.id}, {"project", root.name}}};
}

Reply recall_tool(Request& request) {
  Reply reply{.data = json::array()};
  if (request.has("id")) {
    const auto [memory, owner] = memory_in_scope(request);
    list_memory(reply, memory, owner->name);
    return reply;
  }
  const Root& root = memory_root(request);
  const auto found = matching_memories(request, root);
  const auto offset = static_cast<std::size_t>(request.number("offset", 0));
  std::size_t next = offset;
  while (next < found.size() && reply.text.size() < recall_page_bytes) list_memory(reply, found[next++], root.name);
  if (found.empty()) {
    reply.text = fmt::format("No memories{} in {}.\n", request.text("query").empty() ? "" : " match", root.name);
  } else if (next == offset) {
    request.notice(fmt::format("Offset {} is past the end: the total is {}.", offset, found.size()));
  } else if (next < found.size()) {
    request.notice(fmt::format("Showing {}-{} of {}. Continue with offset {}.", offset + 1, next, found.size(), next));
  }
  if (request.has("root")) return reply;
  for (const Root& other : request.scope().roots) {
    const std::size_t count = &other == &root ? 0 : matching_memories(request, other).size();
    if (count > 0) request.notice(fmt::format("The root {} has {}.", other.name, count));
  }
  return reply;
}

/// Shows the text a last time, so that a mistake can be put right.
Reply forget_and_show(const Request& request, const Memory& memory) {
  memories_of(request).forget(memory.id);
  return {fmt::format("Forgot {}: {}\n", memory.id, memory.text),
          json::object{{"id", memory.id}, {"text", memory.text}}};
}

Reply forget_tool(Request& request) { return forget_and_show(request, memory_in_scope(request).first); }

Reply list_memories(Request& request) {
  Reply reply{.data = json::array()};
  const Memories memories = memories_of(request);
  if (request.flag("all")) {
    if (request.has("root")) throw Error(ErrorKind::usage, "--all cannot go with a root");
    for (const Memory& memory : memories.all()) list_memory(reply, memory, memories.place_of(memory.project_id));
  } else {
    for (const Root* root : request.has("root") ? std::vector{&memory_root(request)} : request.scope().search_order()) {
      for (const Memory& memory : memories.of(*root)) list_memory(reply, memory, root->name);
    }
  }
  if (reply.text.empty()) request.notice("No memories.");
  return reply;
}

Reply forget_memory(Request& request) {
  const auto memory = memories_of(request).with_id(request.text("id"));
  if (!memory) throw no_such_memory(request.text("id"), "`banyan memory list --all` shows them.");
  return forget_and_show(request, *memory);
}

}  // namespace

Operations memory_operations() {
  const Param root{.name = "root"};
  return {
      {.name = "remember",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Save a lasting fact about a project for later sessions.",
       .params = {{.name = "text", .required = true}, root},
       .handler = remember_tool},
      {.name = "recall",
       .door = Door::tool,
       .summary = "Read a project's memories: all, those with every word of query, or one by id.",
       .params = {{.name = "query"}, {.name = "id"}, root, {"offset", "", ParamType::number}},
       .handler = recall_tool},
      {.name = "forget",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Delete a memory.",
       .params = {{.name = "id", .required = true}},
       .handler = forget_tool},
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
