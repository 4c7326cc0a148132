#include "governance/archive_plan.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.h"
#include "files/text_file.h"
#include "governance/openspec_files.h"
#include "governance/spec_merge.h"
#include "settings/yaml.h"

namespace banyan {
namespace {

bool declares(const OpenSpecFiles& files, const Proposal& proposal, const char* option) try {
  const YAML::Node metadata = parse_yaml(files.text(proposal.directory + "/.openspec.yaml").value_or(""));
  return metadata.IsMap() && metadata[option].as<bool>(false);
} catch (const YAML::Exception& error) {
  throw Error(ErrorKind::refused, fmt::format(".openspec.yaml cannot be read: {}", error.what()));
}

void plan_spec_update(const OpenSpecFiles& files, const Proposal& proposal, const std::string& file,
                      ArchivePlan& plan) {
  const std::string text = files.text(fmt::format("{}/specs/{}", proposal.directory, file)).value_or("");
  if (!file.ends_with("/spec.md")) {
    if (has_delta_section(text)) throw Error(ErrorKind::refused, "a delta must be at specs/CAPABILITY/spec.md");
    return;
  }
  SpecUpdate update{.path = "openspec/specs/" + file, .delta = parse_spec_delta(text)};
  if (update.delta.empty()) throw Error(ErrorKind::refused, "it adds, modifies, removes and renames no requirement");

  for (const std::string& line : update.delta.unread) {
    plan.obstacles.push_back(
        fmt::format("\"{}\" in specs/{} is not in a delta's form, and would be passed over", line, file));
  }

  if (const auto fence = unclosed_fence(text)) {
    plan.obstacles.push_back(
        fmt::format("the code block \"{}\" in specs/{} is never closed, and hides what follows", trim(*fence), file));
  }
  if (declares(files, proposal, "skip_specs")) {
    plan.obstacles.push_back(fmt::format(".openspec.yaml has skip_specs, but specs/{} is a delta", file));
  }

  update.is_new = !files.locate(update.path, Intent::write).status();
  update.before = files.bytes(update.path).value_or("");
  const TextFile present(update.before);
  if (!present.is_text()) throw Error(ErrorKind::refused, "the spec is not text");
  const std::string capability = fs::path(file).parent_path();
  const MergedSpec merged =
      merge_spec(update.is_new ? new_spec_text(capability, proposal.id, update.delta) : present.text(), update.delta);
  for (const std::string& name : merged.absent) {
    plan.obstacles.push_back(
        fmt::format("the requirement \"{}\" is REMOVED, but {} does not have it", name, capability));
  }
  for (const std::string& warning : merged.warnings)
    plan.warnings.push_back(fmt::format("{}: {}", capability, warning));
  const std::string& purpose = update.delta.purpose;
  if (!purpose.empty() && (update.is_new ? merged.text : present.text()).find(purpose) == std::string::npos) {
    plan.warnings.push_back(fmt::format("{}: the delta's Purpose is left out, since {}. Put it into the spec by hand",
                                        capability,
                                        update.is_new ? "it holds a comment or a title" : "only a new spec takes one"));
  }
  if (!merged.changed) return;

  if (!merged.emptied) {
    update.after = update.is_new ? merged.text : present.rewritten(merged.text);
  } else if (!declares(files, proposal, "retire_capabilities")) {
    refuse_requirement(update.delta.removed.back(),
                       "is the spec's last. To delete the spec, put `retire_capabilities: true` in .openspec.yaml");
  } else if (merged.has_more) {
    refuse_requirement(update.delta.removed.back(),
                       "is the spec's last, but the spec has other text that would go too");
  }
  plan.specs.push_back(std::move(update));
}

/// Moving these into the archive would lose them as surely as deleting them.
void note_hidden_deltas(const OpenSpecFiles& files, const Proposal& proposal, ArchivePlan& plan) {
  for (const std::string& file : files.markdown_files(proposal.directory)) {
    if (file.starts_with("specs/")) continue;
    if (file.ends_with("/proposal.md") && !files.exists(proposal.directory + "/proposal.md")) {
      plan.obstacles.push_back(
          fmt::format("{} belongs to another change, which must lie directly in {}", file, changes_directory));
    } else if (fs::path(file).filename() == "spec.md" &&
               has_delta_section(files.text(proposal.directory + '/' + file).value_or(""))) {
      plan.obstacles.push_back(fmt::format("{} is a delta outside specs/, and would be passed over", file));
    }
  }
  for (const std::string& link : files.links(proposal.directory + "/specs")) {
    plan.obstacles.push_back(fmt::format("specs/{} is a link, and would be passed over", link));
  }
}

/// The tasks would all count as done, and the markers become part of a spec.
void note_misread_files(const OpenSpecFiles& files, const Proposal& proposal, ArchivePlan& plan) {
  static const RE2 list_item(R"((?m)^\s*(?:[-*+]|\d+[.)])\s)");
  for (const std::string& name : proposal.task_files) {
    if (proposal.tasks.empty() && proposal.fault.empty() &&
        RE2::PartialMatch(files.text(proposal.directory + '/' + name).value_or(""), list_item)) {
      plan.obstacles.push_back(name + " has a list but no checkbox, so no task is known to be done");
    }
  }
  static const RE2 conflict(R"((?ms)^<{7} .*^>{7} )");
  for (const std::string& file : files.markdown_files(proposal.directory + "/specs")) {
    if (!RE2::PartialMatch(files.text(fmt::format("{}/specs/{}", proposal.directory, file)).value_or(""), conflict))
      continue;
    plan.obstacles.push_back(fmt::format("specs/{} has the markers of a merge conflict", file));
  }
}

}  // namespace

ArchivePlan plan_drop(const Boundary& boundary, const Proposal& proposal) {
  if (proposal.archived) throw Error(ErrorKind::refused, proposal.label() + " is archived already");
  const OpenSpecFiles files(boundary, proposal.owner);
  const bool dated = without_date(proposal.id) != proposal.id;
  ArchivePlan plan{proposal.owner, proposal.id,
                   fmt::format("{}/{}{}", archive_directory, dated ? "" : local_date() + '-', proposal.id)};
  if (const Location destination = files.locate(plan.destination, Intent::rename); destination.status()) {
    throw Error(ErrorKind::refused, destination.label() + " exists already", "Rename that folder, or the proposal's.");
  }
  return plan;
}

ArchivePlan plan_archive(const Boundary& boundary, const Proposal& proposal) {
  ArchivePlan plan = plan_drop(boundary, proposal);
  const OpenSpecFiles files(boundary, proposal.owner);
  if (!proposal.fault.empty()) plan.obstacles.push_back(proposal.fault);
  if (const std::size_t open = proposal.tasks.size() - proposal.tasks_done(); open > 0) {
    plan.obstacles.push_back("it has " + counted(open, "unfinished task"));
  }
  note_hidden_deltas(files, proposal, plan);
  for (const std::string& file : files.markdown_files(proposal.directory + "/specs")) {
    try {
      plan_spec_update(files, proposal, file, plan);
    } catch (const Error& error) {
      throw Error(error.kind(), fmt::format("{} of {} cannot be merged: {}", file, proposal.label(), error.what()),
                  !error.hint().empty() ? error.hint()
                                        : fmt::format("Nothing was changed. Correct {}:{}/specs/{} or the spec.",
                                                      proposal.owner.name, proposal.directory, file));
    }
  }
  note_misread_files(files, proposal, plan);
  return plan;
}

}  // namespace banyan
