// Creating, listing, showing and confirming proposals.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "api/areas.h"
#include "api/common_params.h"
#include "api/proposal/proposal_view.h"
#include "base/text.h"
#include "files/move.h"
#include "governance/lineage.h"
#include "governance/openspec_files.h"
#include "governance/proposal_briefing.h"
#include "session/direction_work.h"

namespace banyan {
namespace {

/// The owner's id may be taken only by a change that is archived.
void refuse_taken_id(const Proposals& proposals, const Root& owner, const std::string& id) {
  const auto found = proposals.find(owner, id);
  if (!found || found->archived) return;
  throw Error(ErrorKind::refused, found->label() + " exists already",
              fmt::format("Choose another id, or adopt it with `banyan proposal confirm {}`.", found->label()));
}

/// All of them or, after a failure, none.
std::string write_new_proposals(Request& request, const Boundary& boundary, const std::vector<IntendedProposal>& set) {
  const Directories& directories = request.services().directories;
  std::vector<Location> begun;
  std::string written;
  try {
    for (const IntendedProposal& each : set) {
      const Location folder = OpenSpecFiles(boundary, boundary.scope().root(each.project))
                                  .locate(fmt::format("{}/{}", changes_directory, each.id), Intent::rename);
      if (folder.status()) throw Error(ErrorKind::refused, folder.label() + " is in the way", "Choose another id.");
      begun.push_back(folder);
      written += write_proposal_files(boundary, directories, each) + '\n';
    }
  } catch (const Error&) {
    Copies copies(directories);
    for (const Location& folder : begun) {
      if (folder.status()) remove_path(folder, copies);
    }
    throw;
  }
  return written;
}

Reply create_proposals(Request& request) {
  ScopedProposals here(request);
  const DirectionWork work = begin_work(*request.session());
  const Scope& scope = request.scope();
  const auto set = parse_proposal_set(here.all, scope, request.list("proposals"), request.list("needs"));
  for (const IntendedProposal& each : set) {
    const Root& owner = scope.root(each.project);
    refuse_taken_id(here.all, owner, each.id);
    OpenSpecFiles(here.boundary, owner).locate(fmt::format("{}/{}", changes_directory, each.id), Intent::write);
  }
  const std::string text = write_new_proposals(request, here.boundary, set);
  json::array created;
  for (const IntendedProposal& each : set) {
    here.all.confirm(scope.root(each.project), each.id, each.prerequisites);
    // Without -s the session is never stored, and the link only keeps the contract change as the title.
    record_lineage(request.services().database,
                   {request.session()->id(), LinkKind::proposal, each.id, each.change, each.project_id});
  }
  for (const IntendedProposal& each : set)
    created.push_back(live_proposal_json(request, here.all, here.all.named(each.label())));
  return {text, json::object{{"proposals", std::move(created)}}};
}

Reply create_confirmed_proposal(Request& request) {
  Database& database = request.services().database;
  const auto session = request.session();
  ScopedProposals here(request);
  const Root& owner = project_in(session->scope(), request.text("project_id"));
  const IntendedProposal entry = Submissions(database).confirmed_entry(session->id(), owner);
  if (request.has("id") && request.text("id") != entry.id) {
    throw Error(ErrorKind::refused,
                fmt::format("the user confirmed {}, and no other for {}", entry.label(), owner.name),
                "Leave out id, or submit the set again.");
  }
  if (here.all.generation(owner, entry.id) != entry.generation) {
    throw Error(ErrorKind::refused, fmt::format("the {} that the user confirmed is archived", entry.label()),
                "Another proposal needs another set.");
  }
  refuse_unconfirmed_namesake(here.all, owner, entry.id);
  // First, so that what a crash leaves of the files can be completed.
  here.all.confirm(owner, entry.id, entry.prerequisites, entry.submitted_at);
  const std::string directory = write_proposal_files(here.boundary, request.services().directories, entry);
  record_lineage(database, {session->id(), LinkKind::proposal, entry.id, entry.change, entry.project_id});
  return {drafting_instruction(directory), proposal_json(here.all, here.all.find(owner, entry.id).value())};
}

/// A proposal's stage is one more than the highest of its listed prerequisites. In a cycle, or behind one, it is null.
void add_stages(json::array& list) {
  std::map<std::string, const json::value*> listed;  // an open one comes before its archived namesakes
  for (const json::value& each : list) listed.emplace(string_at(each, "proposal"), &each);
  for (json::value& each : list) each.as_object()["stage"] = nullptr;
  const auto comes_before = [&](const json::value& prerequisite, std::int64_t stage) {
    const auto found = listed.find(string_at(prerequisite, "proposal"));
    if (found == listed.end()) return true;
    return !member(*found->second, "stage").is_null() && integer_at(*found->second, "stage") < stage;
  };
  bool placed = true;
  for (std::int64_t stage = 0; std::exchange(placed, false); ++stage) {
    for (json::value& each : list) {
      const auto done = [&](const json::value& prerequisite) { return comes_before(prerequisite, stage); };
      if (!member(each, "stage").is_null() || !std::ranges::all_of(array_at(each, "prerequisites"), done)) continue;
      each.as_object()["stage"] = stage;
      placed = true;
    }
  }
}

Reply proposals_reply(Request& request) {
  const ScopedProposals here(request);
  std::vector<std::vector<std::string>> rows;
  json::array list;
  json::array unreadable;
  for (const Root& root : request.scope().roots) {
    if (root.kind != RootKind::project) continue;
    try {
      for (const Proposal& each : here.all.of(root, request.flag("all"))) {
        list.push_back(live_proposal_json(request, here.all, each));
        rows.push_back({each.label(), std::string(name_of(each.state())), each.progress(),
                        join(strings_at(list.back(), "obstacles"), "; ")});
      }
    } catch (const Error& error) {
      request.notice(fmt::format("warning: the proposals of {} are left out: {}", root.name, error.what()));
      unreadable.push_back(json::object{{"project", root.name}, {"cause", error.what()}});
    }
  }
  add_stages(list);
  return {printable(table(rows)), json::object{{"proposals", std::move(list)}, {"unreadable", std::move(unreadable)}}};
}

Reply list_proposals(Request& request) {
  Reply reply = proposals_reply(request);
  if (reply.text.empty()) request.notice("There are no proposals. `banyan proposal create PROJECT/ID` begins one.");
  return reply;
}

/// In the order of reading.
std::vector<std::string> document_names(const OpenSpecFiles& files, const Proposal& proposal) {
  auto names = files.markdown_files(proposal.directory);
  for (const char* earlier : {"tasks.md", "design.md", "proposal.md"}) {
    std::ranges::stable_partition(names, [&](const std::string& name) { return name == earlier; });
  }
  return names;
}

/// Whole, since a person confirms what this shows.
Reply show_proposal(Request& request) {
  const ScopedProposals here(request);
  const Proposal proposal = here.all.named(request.text("proposal"));
  const OpenSpecFiles files(here.boundary, proposal.owner);
  std::string text = proposal_text(here.all, proposal, false);
  json::array documents;
  for (const std::string& name : document_names(files, proposal)) {
    json::object document{{"path", valid_utf8(name)}, {"text", ""}, {"unreadable", nullptr}};
    try {
      document["text"] = files.text(proposal.directory + '/' + name).value_or("");
    } catch (const Error& error) {
      document["unreadable"] = error.what();
    }
    const json::value& shown = documents.emplace_back(std::move(document));
    text += printable(fmt::format("\n--- {}:{}/{}\n{}{}\n", proposal.owner.name, proposal.directory, name,
                                  trim(string_at(shown, "text")), string_at(shown, "unreadable")));
  }
  json::object data = live_proposal_json(request, here.all, proposal);
  data["documents"] = std::move(documents);
  return {std::move(text), std::move(data)};
}

/// The documents are left to `read`, which pages them.
Reply outline_proposal(Request& request) {
  const ScopedProposals here(request);
  const Proposal proposal = here.all.named(request.text("proposal"));
  const auto names = document_names(OpenSpecFiles(here.boundary, proposal.owner), proposal);
  return {proposal_text(here.all, proposal) +
              printable(fmt::format("In {}:{}: {}\n", proposal.owner.name, proposal.directory, join(names, ", "))),
          live_proposal_json(request, here.all, proposal)};
}

Reply proposals_tool(Request& request) {
  if (request.has("proposal")) return outline_proposal(request);
  Reply reply = proposals_reply(request);
  if (reply.text.empty()) reply.text = "There are no proposals.\n";
  json::array submitted;
  for (const Submission& each : Submissions(request.services().database).current(request.session()->id())) {
    const bool waits = each.state == submission_state::waiting;
    reply.text += (waits ? fmt::format("\"{}\" waits for the user.", each.title) : answer_note(each)) + '\n';
    submitted.push_back(submission_json(each));
  }
  reply.data.as_object()["submitted"] = std::move(submitted);
  return reply;
}

Reply confirm_proposals(Request& request) {
  ScopedProposals here(request);
  std::vector<Proposal> chosen;
  for (const std::string& label : request.list("proposals")) {
    chosen.push_back(here.all.named(label));
    if (chosen.back().archived) throw Error(ErrorKind::refused, chosen.back().label() + " is archived already");
    if (!chosen.back().fault.empty()) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} cannot be read: {}", chosen.back().label(), printable(chosen.back().fault)),
                  "Correct that first.");
    }
  }
  std::string text;
  json::array list;
  for (Proposal& each : chosen) {
    std::erase_if(each.prerequisites, [](const Prerequisite& needed) { return needed.unlisted; });
    here.all.confirm(each.owner, each.id, each.prerequisites);
    each.confirmed = true;
    text += proposal_text(here.all, each);
    list.push_back(live_proposal_json(request, here.all, each));
  }
  return {std::move(text), json::object{{"proposals", std::move(list)}}};
}

}  // namespace

Operations proposal_operations() {
  return {
      {.name = "proposal.create",
       .effect = Effect::records,
       .summary = "Begin proposals, each in the project whose contract changes",
       .params = {positional("proposals", "PROJECT/ID, or \"PROJECT/ID: the change\"", ParamType::list),
                  {"needs", "A prerequisite: web=api within these, or web=api/ID", ParamType::list}},
       .handler = create_proposals},
      {.name = "proposal.list",
       .summary = "List the projects' proposals, with state and progress",
       .params = {{"all", "The archived ones too", ParamType::flag}},
       .handler = list_proposals},
      {.name = "proposal.show",
       .summary = "Print a proposal with its prerequisites, tasks and deltas",
       .params = {positional("proposal", "PROJECT/ID")},
       .handler = show_proposal},
      {.name = "proposal.confirm",
       .effect = Effect::records,
       .summary = "Agree to proposals that Banyan did not create, so that they can be applied",
       .params = {positional("proposals", "PROJECT/ID", ParamType::list)},
       .handler = confirm_proposals},
      {.name = "create_proposal",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Create a project's OpenSpec proposal from the set that the user confirmed. Then fill it in.",
       .params = {{.name = "project_id", .help = "The owner", .required = true}, {"id", "As confirmed; optional"}},
       .handler = create_confirmed_proposal},
      {.name = "proposals",
       .door = Door::tool,
       .summary = "List proposals with their progress, and the user's answers to your plans and set. Or show one.",
       .params = {{"proposal", "PROJECT/ID"}},
       .handler = proposals_tool},
  };
}

}  // namespace banyan
