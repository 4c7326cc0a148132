// Creating, listing, showing and confirming proposals.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "api/proposal/proposal_view.h"
#include "api/typed.h"
#include "base/text.h"
#include "files/writer.h"
#include "governance/lineage.h"
#include "governance/openspec_files.h"
#include "governance/proposal_briefing.h"
#include "session/session.h"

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
  FileWriter& writer = request.services().writer;
  std::vector<Location> begun;
  std::string written;
  try {
    for (const IntendedProposal& each : set) {
      const Location folder = OpenSpecFiles(boundary, boundary.scope().root(each.project))
                                  .locate(fmt::format("{}/{}", changes_directory, each.id), Intent::rename);
      if (folder.status()) throw Error(ErrorKind::refused, folder.label() + " is in the way", "Choose another id.");
      begun.push_back(folder);
      written += write_proposal_files(boundary, writer, each) + '\n';
    }
  } catch (const Error&) {
    for (const Location& folder : begun) {
      if (folder.status()) writer.remove(folder);
    }
    throw;
  }
  return written;
}

struct ProposalCreateArguments {
  BANYAN_POSITIONAL(Strings, proposals, "PROJECT/ID, or \"PROJECT/ID: the change\"");
  BANYAN_OPTION(Strings, needs, "A prerequisite: web=api within these, or web=api/ID");
};
BOOST_DESCRIBE_STRUCT(ProposalCreateArguments, (), (proposals, needs));

struct ChangedProposals {
  std::vector<LiveProposal> proposals;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ChangedProposals, (), (proposals));

ChangedProposals create_proposals(Request& request, const ProposalCreateArguments& given) {
  ScopedProposals here(request);
  const auto work = request.session()->begin_work();
  const Scope& scope = request.scope();
  const auto set = parse_proposal_set(here.all, scope, given.proposals, given.needs);
  for (const IntendedProposal& each : set) {
    const Root& owner = scope.root(each.project);
    refuse_taken_id(here.all, owner, each.id);
    OpenSpecFiles(here.boundary, owner).locate(fmt::format("{}/{}", changes_directory, each.id), Intent::write);
  }
  ChangedProposals created{.text = write_new_proposals(request, here.boundary, set)};
  for (const IntendedProposal& each : set) {
    here.all.confirm(scope.root(each.project), each.id, each.prerequisites);
    // Without -s the session is never stored, and the link only keeps the contract change as the title.
    record_lineage(request.services().database,
                   {request.session()->id(), LinkKind::proposal, each.id, each.change, each.project_id,
                    here.all.generation(scope.root(each.project), each.id)});
  }
  for (const IntendedProposal& each : set)
    created.proposals.push_back(live_proposal(request, here.all, here.all.named(each.label())));
  return created;
}

struct CreateProposalToolArguments {
  BANYAN_REQUIRED(std::string, project_id, "The owner");
  BANYAN_OPTION(std::optional<std::string>, id, "As confirmed; optional");
};
BOOST_DESCRIBE_STRUCT(CreateProposalToolArguments, (), (project_id, id));

struct DraftedProposal : ShownProposal {
  std::string instruction;
};
BOOST_DESCRIBE_STRUCT(DraftedProposal, (ShownProposal), ());

DraftedProposal create_confirmed_proposal(Request& request, const CreateProposalToolArguments& given) {
  Database& database = request.services().database;
  const auto session = request.session();
  ScopedProposals here(request);
  const Root& owner = project_in(session->scope(), given.project_id);
  const IntendedProposal entry = Submissions(database).confirmed_entry(session->id(), owner);
  if (given.id && *given.id != entry.id) {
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
  const std::string directory = write_proposal_files(here.boundary, request.services().writer, entry);
  record_lineage(database,
                 {session->id(), LinkKind::proposal, entry.id, entry.change, entry.project_id, entry.generation});
  return {shown_proposal(here.all, here.all.find(owner, entry.id).value()),
          drafting_instruction(directory, schema_for_new_change(OpenSpecFiles(here.boundary, owner)))};
}

struct ListedProposal : LiveProposal {
  std::optional<std::int64_t>
      stage;  // one more than the highest of its listed prerequisites; none in or behind a cycle
};
BOOST_DESCRIBE_STRUCT(ListedProposal, (LiveProposal), (stage));

void add_stages(std::vector<ListedProposal>& list) {
  std::map<std::string, const ListedProposal*> listed;  // an open one comes before its archived namesakes
  for (const ListedProposal& each : list) listed.emplace(each.proposal, &each);
  bool placed = true;
  for (std::int64_t stage = 0; std::exchange(placed, false); ++stage) {
    const auto comes_before = [&](const ShownPrerequisite& prerequisite) {
      const auto found = listed.find(prerequisite.proposal);
      return found == listed.end() || found->second->stage.value_or(stage) < stage;
    };
    for (ListedProposal& each : list) {
      if (each.stage || !std::ranges::all_of(each.prerequisites, comes_before)) continue;
      each.stage = stage;
      placed = true;
    }
  }
}

struct UnreadableProject {
  std::string project;
  std::string cause;
};
BOOST_DESCRIBE_STRUCT(UnreadableProject, (), (project, cause));

struct ProposalListing {
  std::vector<ListedProposal> proposals;
  std::vector<UnreadableProject> unreadable;
};
BOOST_DESCRIBE_STRUCT(ProposalListing, (), (proposals, unreadable));

ProposalListing proposals_in_scope(Request& request, bool with_archived) {
  const ScopedProposals here(request);
  ProposalListing listing;
  for (const Root& root : request.scope().roots) {
    if (root.kind != RootKind::project) continue;
    try {
      for (const Proposal& each : here.all.of(root, with_archived))
        listing.proposals.push_back({live_proposal(request, here.all, each)});
    } catch (const Error& error) {
      request.notice(fmt::format("warning: the proposals of {} are left out: {}", root.name, error.what()));
      listing.unreadable.push_back({root.name, error.what()});
    }
  }
  add_stages(listing.proposals);
  return listing;
}

std::string proposal_listing_text(const ProposalListing& listing) {
  std::vector<Strings> rows;
  rows.reserve(listing.proposals.size());
  for (const ListedProposal& each : listing.proposals) {
    rows.push_back({each.proposal, std::string(word_of(each.state)), each.progress, join(each.obstacles, "; ")});
  }
  return printable(table(rows));
}

struct ProposalListArguments {
  BANYAN_OPTION(bool, all, "The archived ones too");
};
BOOST_DESCRIBE_STRUCT(ProposalListArguments, (), (all));

ProposalListing list_proposals(Request& request, const ProposalListArguments& given) {
  ProposalListing listing = proposals_in_scope(request, given.all);
  if (listing.proposals.empty())
    request.notice("There are no proposals. `banyan proposal create PROJECT/ID` begins one.");
  return listing;
}

/// In the order of reading.
std::vector<std::string> document_names(const OpenSpecFiles& files, const Proposal& proposal) {
  auto names = files.markdown_files(proposal.directory);
  for (const char* earlier : {"tasks.md", "design.md", "proposal.md"}) {
    std::ranges::stable_partition(names, [&](const std::string& name) { return name == earlier; });
  }
  return names;
}

struct ProposalDocument {
  std::string path;
  std::string text;
  std::optional<std::string> unreadable;
};
BOOST_DESCRIBE_STRUCT(ProposalDocument, (), (path, text, unreadable));

struct WholeProposal : LiveProposal {
  std::vector<ProposalDocument> documents;
};
BOOST_DESCRIBE_STRUCT(WholeProposal, (LiveProposal), (documents));

/// Whole, since a person confirms what this shows.
WholeProposal show_proposal(Request& request, const NamedProposal& given) {
  const ScopedProposals here(request);
  const Proposal proposal = here.all.named(given.proposal);
  const OpenSpecFiles files(here.boundary, proposal.owner);
  WholeProposal whole{live_proposal(request, here.all, proposal)};
  for (const std::string& name : document_names(files, proposal)) {
    ProposalDocument& document = whole.documents.emplace_back(ProposalDocument{valid_utf8(name)});
    try {
      document.text = files.text(proposal.directory + '/' + name).value_or("");
    } catch (const Error& error) {
      document.unreadable = error.what();
    }
  }
  return whole;
}

std::string whole_proposal_text(const WholeProposal& proposal) {
  std::string text = proposal_text(proposal, false);
  for (const auto& [path, content, unreadable] : proposal.documents) {
    text += printable(fmt::format("\n--- {}/{}\n{}{}\n", proposal.place, path, trim(content), unreadable.value_or("")));
  }
  return text;
}

struct ProposalsToolArguments {
  BANYAN_OPTION(std::optional<std::string>, proposal, "PROJECT/ID");
};
BOOST_DESCRIBE_STRUCT(ProposalsToolArguments, (), (proposal));

/// The documents are left to `read`, which pages them.
struct OutlinedProposal : LiveProposal {
  Strings documents;
};
BOOST_DESCRIBE_STRUCT(OutlinedProposal, (LiveProposal), ());

struct ProposalsAndAnswers : ProposalListing {
  std::vector<Submission> submitted;
};
BOOST_DESCRIBE_STRUCT(ProposalsAndAnswers, (ProposalListing), (submitted));

using ProposalsToolReply = std::variant<OutlinedProposal, ProposalsAndAnswers>;

ProposalsToolReply proposals_tool(Request& request, const ProposalsToolArguments& given) {
  if (!given.proposal) {
    return ProposalsAndAnswers{proposals_in_scope(request, false),
                               Submissions(request.services().database).current(request.session()->id())};
  }
  const ScopedProposals here(request);
  const Proposal proposal = here.all.named(*given.proposal);
  return OutlinedProposal{live_proposal(request, here.all, proposal),
                          document_names(OpenSpecFiles(here.boundary, proposal.owner), proposal)};
}

std::string proposals_tool_text(const ProposalsToolReply& reply) {
  if (const auto* one = std::get_if<OutlinedProposal>(&reply)) {
    return proposal_text(*one) + printable(fmt::format("In {}: {}\n", one->place, join(one->documents, ", ")));
  }
  const auto& all = std::get<ProposalsAndAnswers>(reply);
  std::string text = all.proposals.empty() ? "There are no proposals.\n" : proposal_listing_text(all);
  for (const Submission& each : all.submitted) {
    const bool waits = each.state == SubmissionState::waiting;
    text += (waits ? fmt::format("\"{}\" waits for the user.", each.title) : answer_note(each)) + '\n';
  }
  return text;
}

struct ProposalConfirmArguments {
  BANYAN_POSITIONAL(Strings, proposals, "PROJECT/ID");
};
BOOST_DESCRIBE_STRUCT(ProposalConfirmArguments, (), (proposals));

ChangedProposals confirm_proposals(Request& request, const ProposalConfirmArguments& given) {
  ScopedProposals here(request);
  std::vector<Proposal> chosen;
  for (const std::string& label : given.proposals) {
    chosen.push_back(here.all.named(label));
    if (chosen.back().archived) throw Error(ErrorKind::refused, chosen.back().label() + " is archived already");
    if (!chosen.back().fault.empty()) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} cannot be read: {}", chosen.back().label(), printable(chosen.back().fault)),
                  "Correct that first.");
    }
  }
  ChangedProposals confirmed;
  for (Proposal& each : chosen) {
    std::erase_if(each.prerequisites, [](const Prerequisite& needed) { return needed.unlisted; });
    here.all.confirm(each.owner, each.id, each.prerequisites);
    each.confirmed = true;
    confirmed.text += proposal_text(confirmed.proposals.emplace_back(live_proposal(request, here.all, each)));
  }
  return confirmed;
}

}  // namespace

Operations proposal_operations() {
  return {
      {.name = "proposal.create",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Begin proposals, each in the project whose contract changes",
       .handler = handler_of<create_proposals, &ChangedProposals::text>},
      {.name = "proposal.list",
       .reach = Reach::direction,
       .summary = "List the projects' proposals, with state and progress",
       .handler = handler_of<list_proposals, proposal_listing_text>},
      {.name = "proposal.show",
       .reach = Reach::direction,
       .summary = "Print a proposal with its prerequisites, tasks and deltas",
       .handler = handler_of<show_proposal, whole_proposal_text>},
      {.name = "proposal.confirm",
       .reach = Reach::direction,
       .effect = Effect::records,
       .summary = "Agree to proposals that Banyan did not create, so that they can be applied",
       .handler = handler_of<confirm_proposals, &ChangedProposals::text>},
      {.name = "create_proposal",
       .door = Door::tool,
       .effect = Effect::writes,
       .summary = "Create a project's OpenSpec proposal from the set that the user confirmed. Then fill it in.",
       .handler = handler_of<create_confirmed_proposal, &DraftedProposal::instruction>},
      {.name = "proposals",
       .door = Door::tool,
       .summary = "List proposals with their progress, and the user's answers to your plans and set. Or show one.",
       .handler = handler_of<proposals_tool, proposals_tool_text>},
  };
}

}  // namespace banyan
