#include "governance/proposal_briefing.h"

#include <fmt/format.h>

#include "base/mapped.h"
#include "base/text.h"
#include "governance/openspec_files.h"
#include "os/files.h"

namespace banyan {
namespace {

bool uses_openspec(const Boundary& boundary, const Root& project) try {
  // A direction lacks what the mainline has not committed.
  if (!project.mainline_path.empty() && entry_exists(project.mainline_path / "openspec")) return true;
  return OpenSpecFiles(boundary, project).exists("openspec");
} catch (const Error&) {
  return true;  // Something is there, and the tools say what is wrong with it.
}

}  // namespace

std::vector<std::string> projects_with_proposals(const Boundary& boundary) {
  std::vector<std::string> names;
  for (const Root& root : boundary.scope().roots) {
    if (root.kind == RootKind::project && root.writable && uses_openspec(boundary, root)) names.push_back(root.name);
  }
  return names;
}

std::string splitting_instruction(const Boundary& boundary) {
  const auto projects = projects_with_proposals(boundary);
  if (projects.empty()) return {};
  return fmt::format(
      "Split a goal into one scope for each project, and choose for each separately:\n"
      "- Proposal, only in {}, if its public API, schema, protocol, stored format or specified behaviour changes. The "
      "project that defines a contract carries the proposal; one that only follows is judged by its own contracts. "
      "Put all to the user at once with submit_proposals, and once confirmed call create_proposal for each. No "
      "umbrella "
      "proposal.\n"
      "- Plan, if no contract changes but the approach needs working out: submit_plan, and wait for approval.\n"
      "- Direct otherwise: just make the change.\n",
      join(projects, " and "));
}

std::string answer_note(const Submission& answered) {
  const bool plan = answered.kind == SubmissionKind::plan;
  const std::string start = fmt::format("{}{}: ", answer_note_start,
                                        plan ? fmt::format("the plan \"{}\"", answered.title) : "the set of proposals");
  if (answered.state != SubmissionState::approved) return start + "rejected. Do not act on it.";
  if (plan) return start + "approved. Carry it out.";
  std::vector<std::string> owners = mapped(answered.proposals, [&](const IntendedProposal& each) {
    return fmt::format("{} ({})", each.project_id, each.label());
  });
  return fmt::format("{}confirmed. Call create_proposal with each project id: {}.", start, join(owners, ", "));
}

std::string drafting_instruction(const std::string& directory, const OpenSpecSchema& schema) {
  const std::string documents =
      schema.is_custom()
          ? fmt::format("Write {0} there, as the schema in openspec/schemas/{1} and openspec/config.yaml say",
                        join(schema.documents, ", "), schema.name)
          : "Read proposal.md, design.md and tasks.md there and fill them in";
  const char* deltas =
      "Write a delta for each spec under openspec/specs that changes or is new, at specs/CAPABILITY/spec.md:\n"
      "## ADDED Requirements\n### Requirement: NAME\nThe system SHALL ...\n"
      "#### Scenario: NAME\n- **WHEN** ...\n- **THEN** ...\n"
      "MODIFIED repeats the whole requirement with all its scenarios. REMOVED needs only the heading. RENAMED has "
      "\"- FROM: `### Requirement: OLD`\" and \"- TO: `### Requirement: NEW`\". A new spec's delta begins with "
      "## Purpose, of 50 characters or more.\n";
  return fmt::format(
      "The proposal is in {}. {}. A task is work in this project only. What it needs from another is a list item "
      "PROJECT/ID in prerequisites.md, which has the confirmed ones already.\n{}"
      "Do not implement it yet: the user starts that with `banyan proposal apply`.\n",
      directory, documents, schema.has_specs() ? deltas : "");
}

std::string apply_prompt(const Proposal& proposal) {
  return fmt::format(
      "Apply the proposal {0}, which is in {1}:{2}. Read its documents and the deltas under specs/ "
      "there. Do the unfinished tasks in order, and tick each in {3} ([x]) once it is done. Only {1} is writable: "
      "if something is missing in another project, stop and say so. Leave openspec/specs alone, since archiving "
      "updates it.",
      proposal.label(), proposal.owner.name, proposal.directory, join(proposal.task_files, " or "));
}

}  // namespace banyan
