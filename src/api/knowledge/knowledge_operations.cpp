// A person's commands for knowledge.
#include <fmt/format.h>

#include "api/knowledge/knowledge_view.h"
#include "api/list_paging.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"

namespace banyan {
namespace {

struct EvidenceArgument {
  BANYAN_OPTION(Strings, evidence, "Lines that bear it out, as root:path:3-5");
};
BOOST_DESCRIBE_STRUCT(EvidenceArgument, (), (evidence));

Strings references_in(Request& request, EvidenceArgument given) {
  for (std::string& reference : given.evidence) reference = from_launch_directory(request, reference);
  return std::move(given.evidence);
}

struct KnowledgeAddArguments {
  BANYAN_POSITIONAL(std::string, text, "The fact");
  EvidenceArgument lines;
  BANYAN_OPTION(std::optional<std::string>, root, "Keep it as this project's memory instead");
};
BOOST_DESCRIBE_STRUCT(KnowledgeAddArguments, (), (text, lines, root));

ShownEntry add_knowledge(Request& request, const KnowledgeAddArguments& given) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.draft(root_argument_of(request));
  entry.text = given.text;
  entry.evidence = view.record(references_in(request, given.lines));
  entry = view.store().add(std::move(entry));
  if (entry.workspace_id.empty() && !given.root) {
    request.notice(fmt::format("There is no saved workspace here, so it is a memory of {}.", view.owner_name(entry)));
  }
  return view.show(entry);
}

std::string added_entry_text(const ShownEntry& entry) { return entry.id + '\n'; }

struct ListedEntries {
  BANYAN_OPTION(bool, suspect, "Only those whose evidence has changed or gone");
  ListPaging page;
};
BOOST_DESCRIBE_STRUCT(ListedEntries, (), (suspect, page));

struct KnowledgeSearchArguments {
  BANYAN_POSITIONAL(Strings, words, "Plain text, in any case");
  ListedEntries only;
};
BOOST_DESCRIBE_STRUCT(KnowledgeSearchArguments, (), (words, only));

std::vector<ShownEntry> search_knowledge(Request& request, const KnowledgeSearchArguments& given) {
  KnowledgeView view(request);
  auto found = view.store().of(view.owners(), join(given.words, " "));
  if (given.only.suspect) std::erase_if(found, [&](const KnowledgeEntry& entry) { return !view.show(entry).suspect; });
  if (found.empty()) request.notice(given.only.suspect ? "No entry is suspect." : "No entries.");
  return mapped(given.only.page.page_of(std::move(found), request),
                [&](const KnowledgeEntry& entry) { return view.show(entry); });
}

std::vector<ShownEntry> list_knowledge(Request& request, const ListedEntries& given) {
  return search_knowledge(request, {.only = given});
}

struct NamedEntry {
  BANYAN_POSITIONAL(std::string, id, "As `knowledge list` shows it");
};
BOOST_DESCRIBE_STRUCT(NamedEntry, (), (id));

ShownEntry show_knowledge(Request& request, const NamedEntry& given) {
  KnowledgeView view(request);
  return view.show(view.named(given.id));
}

struct KnowledgeUpdateArguments : NamedEntry {
  BANYAN_OPTION(std::optional<std::string>, text, "The fact");
  EvidenceArgument lines;
  BANYAN_OPTION(bool, no_evidence, "Drop all the evidence that it has");
};
BOOST_DESCRIBE_STRUCT(KnowledgeUpdateArguments, (NamedEntry), (text, lines, no_evidence));

ShownEntry update_knowledge(Request& request, const KnowledgeUpdateArguments& given) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.named(given.id);
  if (given.text) entry.text = *given.text;
  if (given.no_evidence)
    std::erase_if(entry.evidence, [&](const Evidence& each) { return !view.missing_project_of(each); });
  const auto references = references_in(request, given.lines);
  if (references.empty()) return view.show(view.store().revise(std::move(entry)));
  return view.show(view.replace_evidence(std::move(entry), references));
}

struct KnowledgeConfirmArguments : NamedEntry {
  EvidenceArgument lines;
  BANYAN_OPTION(std::optional<std::string>, text, "Correct its text too");
};
BOOST_DESCRIBE_STRUCT(KnowledgeConfirmArguments, (NamedEntry), (lines, text));

ShownEntry confirm_knowledge(Request& request, const KnowledgeConfirmArguments& given) {
  KnowledgeView view(request);
  KnowledgeEntry entry = view.named(given.id);
  if (given.text) entry.text = *given.text;
  return view.show(view.confirm(std::move(entry), references_in(request, given.lines)));
}

}  // namespace

Operations knowledge_operations() {
  return {
      {.name = "knowledge.add",
       .effect = Effect::records,
       .summary = "Save a fact for all sessions of the workspace, and print its id",
       .handler = handler_of<add_knowledge, added_entry_text>},
      {.name = "knowledge.list",
       .summary = "Show the workspace's knowledge and its projects' memories",
       .handler = handler_of<list_knowledge, entries_text>},
      {.name = "knowledge.search",
       .summary = "Show the entries that hold every word, the best first",
       .handler = handler_of<search_knowledge, entries_text>},
      {.name = "knowledge.show",
       .summary = "Show an entry with the recorded lines of its evidence",
       .handler = handler_of<show_knowledge, full_entry_text>},
      {.name = "knowledge.update",
       .effect = Effect::records,
       .summary = "Change an entry's text or replace its evidence; evidence that stays keeps it suspect",
       .handler = handler_of<update_knowledge, full_entry_text>},
      {.name = "knowledge.confirm",
       .effect = Effect::records,
       .summary = "Record an entry's evidence anew, so that it is no longer suspect",
       .handler = handler_of<confirm_knowledge, full_entry_text>},
      {.name = "knowledge.forget",
       .effect = Effect::records,
       .summary = "Delete an entry",
       .handler = handler_of<forget_entry<NamedEntry>, forgotten_text>},
  };
}

}  // namespace banyan
