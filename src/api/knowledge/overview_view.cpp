#include "api/knowledge/overview_view.h"

#include <fmt/format.h>

#include <span>

#include "base/text.h"
#include "governance/stored_text.h"

namespace banyan {
namespace {

constexpr std::size_t overview_lines_of_a_kind = 10;

std::string overview_line(const OverviewRepository& each) {
  return each.name == each.root ? each.summary : each.name + "  " + each.summary;
}
std::string overview_line(const OverviewDirection& each) { return each.name + ": " + each.summary; }
std::string overview_line(const SuspectEntry& each) { return each.id + ' ' + first_words(each.text, 100); }
std::string overview_line(const Submission& each) { return each.id + ' ' + each.title; }
std::string overview_line(const OverviewTask& each) {
  return fmt::format("{} {}: {}", each.id, word_of(each.state), each.title);
}

std::string overview_line(const ShownProposal& each) {
  return fmt::format("{} {}, {}{}{}", each.id, word_of(each.state), each.progress, each.obstacles.empty() ? "" : "; ",
                     join(each.obstacles, "; "));
}

std::string overview_lines(std::string_view kind, const auto& items) {
  std::string text;
  for (const auto& item : std::span(items).first(std::min(items.size(), overview_lines_of_a_kind)))
    text += fmt::format("  {:<9} {}\n", kind, trim(overview_line(item)));
  return items.size() > overview_lines_of_a_kind ? text + fmt::format("  {:<9} [and more]\n", kind) : text;
}

std::string overview_section(const OverviewProject& project) {
  const char* absence = project.missing ? "  MISSING" : "  outside this scope";
  return fmt::format("\n{}{}  {}{}\n", project.name, project.primary ? " (primary)" : "", project.path.string(),
                     project.in_scope ? "" : absence) +
         overview_lines("git", project.repositories) + overview_lines("proposal", project.proposals) +
         overview_lines("direction", project.directions) + overview_lines("task", project.tasks) +
         overview_lines("suspect", project.suspect);
}

}  // namespace

std::string overview_text(const WorkspaceOverview& overview) {
  std::string text = fmt::format("Workspace {}{}\n", overview.workspace,
                                 overview.direction.empty() ? "" : ", direction " + overview.direction);
  for (const OverviewProject& project : overview.projects) text += overview_section(project);
  const std::string rest = overview_lines("task", overview.tasks_without_project) +
                           overview_lines("suspect", overview.suspect_without_project);
  if (!rest.empty()) text += "\nNo project\n" + rest;
  const std::string submitted =
      overview_lines("waiting", overview.waiting) + overview_lines("approved", overview.plans);
  if (!submitted.empty()) text += "\nPlans and sets of proposals\n" + submitted;
  const OverviewTotals& totals = overview.totals;
  return text + fmt::format("\n{}: {}, {}, {}, {}, {} suspect in knowledge.\n",
                            overview.partial ? "Partial totals (" + join(overview.gaps, "; ") + ")" : "Totals",
                            counted(totals.changed_files, "changed file"), counted(totals.directions, "direction"),
                            counted(totals.proposals, "proposal"), counted(totals.tasks, "open task"), totals.suspect);
}

}  // namespace banyan
