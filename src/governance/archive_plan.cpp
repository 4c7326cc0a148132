#include "governance/archive_plan.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "base/text.h"
#include "files/text_file.h"
#include "governance/openspec_files.h"
#include "governance/spec_merge.h"

namespace banyan {
namespace {

bool may_retire_specs(const OpenSpecFiles& files, const Proposal& proposal) try {
  const YAML::Node metadata = YAML::Load(files.text(proposal.directory + "/.openspec.yaml").value_or(""));
  return metadata.IsMap() && metadata["retire_capabilities"].as<bool>(false);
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
  if (!merged.changed) return;

  if (!merged.emptied) {
    update.after = update.is_new ? merged.text : present.rewritten(merged.text);
  } else if (!may_retire_specs(files, proposal)) {
    refuse_requirement(update.delta.removed.back(),
                       "is the spec's last. To delete the spec, put `retire_capabilities: true` in .openspec.yaml");
  } else if (merged.has_more) {
    refuse_requirement(update.delta.removed.back(),
                       "is the spec's last, but the spec has other text that would go too");
  }
  plan.specs.push_back(std::move(update));
}

}  // namespace

ArchivePlan plan_archive(const Boundary& boundary, const Proposal& proposal) {
  if (proposal.archived) throw Error(ErrorKind::refused, proposal.label() + " is archived already");
  const OpenSpecFiles files(boundary, proposal.owner);
  const bool dated = without_date(proposal.id) != proposal.id;
  ArchivePlan plan{proposal.owner, proposal.id,
                   fmt::format("{}/{}{}", archive_directory, dated ? "" : local_date() + '-', proposal.id)};
  if (const Location destination = files.locate(plan.destination, Intent::rename); destination.status()) {
    throw Error(ErrorKind::refused, destination.label() + " exists already", "Rename that folder, or the proposal's.");
  }
  if (!proposal.fault.empty()) plan.obstacles.push_back(proposal.fault);
  if (const std::size_t open = proposal.tasks.size() - proposal.tasks_done(); open > 0) {
    plan.obstacles.push_back("it has " + counted(open, "unfinished task"));
  }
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
  return plan;
}

}  // namespace banyan
