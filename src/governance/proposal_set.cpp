#include "governance/proposal_set.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "governance/openspec_config.h"
#include "governance/openspec_files.h"

namespace banyan {
namespace {

constexpr std::size_t longest_proposal_id = 100;
constexpr std::size_t longest_contract_change = 2000;

IntendedProposal parse_set_entry(const Scope& scope, std::string_view entry) {
  const auto colon = std::min(entry.find(':'), entry.size());
  const auto [project, id] = parse_proposal_label(scope, trim(entry.substr(0, colon)));
  static const RE2 words("[a-z0-9]+(-[a-z0-9]+)*");
  if (id.size() > longest_proposal_id || id == "archive" || !RE2::FullMatch(id, words)) {
    throw Error(ErrorKind::usage, fmt::format("\"{}\" cannot be a proposal's id", printable(utf8_prefix(id, 120))),
                "Use up to 100 lower-case letters, digits and single hyphens, as in add-field.");
  }
  if (!project->writable) {
    throw Error(ErrorKind::refused, project->name + " is read-only in this session",
                "A proposal is kept in the project whose contract changes, so that must be writable.");
  }
  std::string change = valid_utf8(trim(entry.substr(std::min(colon + 1, entry.size()))));
  if (change.size() > longest_contract_change) {
    throw Error(ErrorKind::refused, fmt::format("the change of {} is over {} bytes", id, longest_contract_change),
                "Sum it up here. The details go into the proposal.");
  }
  // A line of its own could pass for another entry where the user confirms the set.
  std::ranges::replace_if(change, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return {project->name, project->project_id, id, std::move(change)};
}

void add_set_need(std::vector<IntendedProposal>& set, const Proposals& proposals, const Scope& scope,
                  std::string_view need) {
  const auto in_set = [&](std::string_view name) {
    return std::ranges::find_if(set, [&](const IntendedProposal& each) {
      return name == each.project || name == each.project_id || name == each.label();
    });
  };
  const auto equals = need.find('=');
  const auto waiting = in_set(trim(need.substr(0, equals)));
  if (equals == std::string_view::npos || waiting == set.end()) {
    throw Error(ErrorKind::usage, fmt::format("\"{}\" is no dependency of a project in the set", printable(need)),
                "Write web=api if web needs api's proposal of this set, or web=api/ID for an earlier one.");
  }
  const std::string_view needed = trim(need.substr(equals + 1));
  if (const auto first = in_set(needed); first != set.end()) {
    waiting->prerequisites.push_back({first->project, first->id, first->project_id});
    return;
  }
  if (needed.find('/') == std::string_view::npos) {
    throw Error(ErrorKind::refused, project_in(scope, needed).name + " has no proposal in the set",
                "Name an earlier one as PROJECT/ID, or leave the dependency out.");
  }
  const Proposal earlier = proposals.named(needed);
  waiting->prerequisites.push_back({earlier.owner.name, earlier.id, earlier.owner.project_id});
}

void refuse_set_cycle(const std::vector<IntendedProposal>& set) {
  std::set<std::string> waiting;
  for (const IntendedProposal& each : set) waiting.insert(each.label());
  const auto waits = [&](const Prerequisite& needed) { return waiting.contains(needed.label()); };
  for (std::size_t round = 0; round < set.size(); ++round) {
    for (const IntendedProposal& each : set) {
      if (std::ranges::none_of(each.prerequisites, waits)) waiting.erase(each.label());
    }
  }
  if (waiting.empty()) return;
  throw Error(ErrorKind::refused,
              fmt::format("a cycle of dependencies holds up {}", join({waiting.begin(), waiting.end()}, ", ")),
              "The project that defines a contract goes first. Drop the dependency that runs the other way.");
}

}  // namespace

std::vector<IntendedProposal> parse_proposal_set(const Proposals& proposals, const Scope& scope,
                                                 const std::vector<std::string>& entries,
                                                 const std::vector<std::string>& needs) {
  if (entries.empty()) throw Error(ErrorKind::usage, "the set has no proposal");
  std::vector<IntendedProposal> set;
  for (const std::string& entry : entries) {
    IntendedProposal next = parse_set_entry(scope, entry);
    if (std::ranges::count(set, next.project, &IntendedProposal::project) > 0) {
      throw Error(ErrorKind::refused, fmt::format("the set has two proposals for {}", next.project),
                  "Put all of a project's contract changes into one.");
    }
    proposals.require_creatable_in(scope.root(next.project));
    next.generation = proposals.generation(scope.root(next.project), next.id);
    set.push_back(std::move(next));
  }
  for (const std::string& need : std::set(needs.begin(), needs.end())) add_set_need(set, proposals, scope, need);
  refuse_set_cycle(set);
  return set;
}

void refuse_unconfirmed_namesake(const Proposals& proposals, const Root& owner, const std::string& id) {
  const auto found = proposals.find(owner, id);
  if (!found || found->state() != ProposalState::unconfirmed) return;
  throw Error(ErrorKind::refused, fmt::format("{} exists already, and no person has confirmed it", found->label()),
              fmt::format("Choose another id, or ask the user to read it and run `banyan proposal confirm {}`.",
                          found->label()));
}

std::string write_proposal_files(const Boundary& boundary, FileWriter& writer, const IntendedProposal& proposal) {
  const Root& owner = project_in(boundary.scope(), proposal.project_id);
  const OpenSpecFiles files(boundary, owner);
  const OpenSpecSchema schema = schema_for_new_change(files);
  const std::string directory = fmt::format("{}/{}", changes_directory, proposal.id);
  const auto write = [&](const char* name, const std::string& content) {
    const Location file = files.locate(fmt::format("{}/{}", directory, name), Intent::write);
    if (!file.status()) writer.write(file, content, boundary.caller().umask);
  };
  // Not in proposal.md, which an agent is likely to write anew.
  const std::string list = directory + "/prerequisites.md";
  const std::string listed = files.text(list).value_or("");
  if (const std::string all = with_prerequisites(listed, proposal.prerequisites); all != listed) {
    writer.write(files.locate(list, Intent::write), all, boundary.caller().umask);
  }
  const std::string name = schema.name == usual_schema ? schema.name : public_json(json::string(schema.name));
  write(".openspec.yaml",
        fmt::format("schema: {}\ncreated: {}\n{}", name, local_date(), schema.has_specs() ? "" : "skip_specs: true\n"));
  if (schema.is_custom()) {
    // OpenSpec takes a document that exists for done, and keeps a description in this file.
    write("README.md", fmt::format("# {}\n\n{}\n", proposal.id, proposal.change));
    return fmt::format("{}:{}", owner.name, directory);
  }
  write("proposal.md",
        fmt::format("# {}\n\n## Why\n\n<!-- The need that this meets. -->\n\n## What Changes\n\n{}\n\n"
                    "## Impact\n\n<!-- Who relies on the contract, and what they will notice. -->\n",
                    proposal.id,
                    proposal.change.empty() ? "<!-- The contract, before and after. -->" : "- " + proposal.change));
  write("design.md",
        "# Design\n\n## Decisions\n\n<!-- The approach, and the alternatives that lost. -->\n\n"
        "## Risks\n\n<!-- What could break, and the way back. -->\n");
  write("tasks.md", "# Tasks\n\n## 1. Work in this repository\n\n- [ ] 1.1 Replace this line with the tasks\n");
  return fmt::format("{}:{}", owner.name, directory);
}

}  // namespace banyan
