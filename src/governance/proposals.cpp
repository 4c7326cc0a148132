#include "governance/proposals.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"
#include "contents/object_id.h"
#include "governance/openspec_config.h"
#include "governance/openspec_files.h"
#include "store/database.h"

namespace banyan {
namespace {

bool is_archive_of(const std::string& folder, const std::string& id) {
  return folder == id || without_date(folder) == id;
}

const Root* find_project_in(const Scope& scope, std::string_view name_or_id) {
  const auto found = std::ranges::find_if(scope.roots, [&](const Root& root) {
    return root.kind == RootKind::project && (root.name == name_or_id || root.project_id == name_or_id);
  });
  return found == scope.roots.end() ? nullptr : &*found;
}

/// With the name and id that its project has in the scope, if it is there.
Prerequisite as_named_now(const Scope& scope, Prerequisite prerequisite) {
  const Root* project = prerequisite.project_id.empty() ? nullptr : find_project_in(scope, prerequisite.project_id);
  if (project == nullptr) project = find_project_in(scope, prerequisite.project);
  if (project == nullptr) return prerequisite;
  prerequisite.project = project->name;
  prerequisite.project_id = project->project_id;
  return prerequisite;
}

}  // namespace

std::size_t Proposal::tasks_done() const { return std::ranges::count(tasks, true, &ProposalTask::done); }

ProposalState Proposal::state() const {
  if (archived) return ProposalState::archived;
  if (!confirmed) return ProposalState::unconfirmed;
  if (is_applied()) return ProposalState::applied;
  return tasks_done() > 0 ? ProposalState::applying : ProposalState::confirmed;
}

std::string Proposal::progress() const {
  return tasks.empty() ? "no tasks" : fmt::format("{}/{} tasks", tasks_done(), tasks.size());
}

Proposal Proposals::read(const Root& project, const std::string& folder, bool archived) const {
  Proposal proposal{.owner = project,
                    .id = std::string(archived ? without_date(folder) : folder),
                    .directory = fmt::format("{}/{}", archived ? archive_directory : changes_directory, folder),
                    .archived = archived};
  const OpenSpecFiles files(boundary_, project);
  try {
    proposal.task_files = task_files_of(files, proposal.directory);
    for (const std::string& name : proposal.task_files) {
      const std::string text = files.text(proposal.directory + '/' + name).value_or("");
      std::ranges::move(parse_proposal_tasks(text), std::back_inserter(proposal.tasks));
    }
    proposal.prerequisites = parse_prerequisites(files.text(proposal.directory + "/prerequisites.md").value_or(""));
    proposal.dropped = archived && ((!proposal.tasks.empty() && proposal.tasks_done() == 0) ||
                                    files.bytes(fmt::format("{}/{}", proposal.directory, dropped_mark)));
  } catch (const Error& error) {
    proposal.fault = error.what();
  }
  if (archived) return proposal;

  const auto confirmation = database_.query(
      "SELECT prerequisites, archived_content FROM confirmed_proposals WHERE project = ? AND id = ? AND generation = ?",
      {project.project_id, folder, generation(project, folder)});
  if (confirmation.empty()) return proposal;
  const std::string archived_content = confirmation[0].get("archived_content");
  proposal.confirmed = archived_content.empty() || archived_content == content_id(proposal);
  if (!proposal.confirmed) return proposal;
  for (Prerequisite& each : parse_prerequisites(confirmation[0].get("prerequisites"))) {
    each.unlisted = !is_listed(as_named_now(boundary_.scope(), each), proposal.prerequisites);
    if (each.unlisted) proposal.prerequisites.push_back(std::move(each));
  }
  bind_prerequisites(proposal);
  return proposal;
}

void Proposals::bind_prerequisites(Proposal& confirmed) const {
  for (Prerequisite& each : confirmed.prerequisites) {
    const auto meant = database_.query(
        "SELECT needed_generation FROM meant_prerequisites WHERE project = ? AND id = ? AND generation = ? AND "
        "needed_project = ? AND needed_id = ?",
        {confirmed.owner.project_id, confirmed.id, generation(confirmed.owner, confirmed.id),
         as_named_now(boundary_.scope(), each).project_id, each.id});
    if (!meant.empty()) each.generation = meant[0].get<std::int64_t>("needed_generation");
  }
}

std::vector<std::string> Proposals::archives_of(const Root& project, const std::string& id) const {
  auto folders = OpenSpecFiles(boundary_, project).folders(archive_directory);
  std::erase_if(folders, [&](const std::string& folder) { return !is_archive_of(folder, id); });
  return folders;
}

void Proposals::require_creatable_in(const Root& project) const {
  schema_for_new_change(OpenSpecFiles(boundary_, project));
}

std::vector<Proposal> Proposals::of(const Root& project, bool with_archived) const {
  const OpenSpecFiles files(boundary_, project);
  refuse_openspec_store(files);
  std::vector<Proposal> found;
  for (const std::string& folder : files.folders(changes_directory)) {
    if (folder != "archive") found.push_back(read(project, folder, false));
  }
  if (!with_archived) return found;
  for (const std::string& folder : files.folders(archive_directory)) found.push_back(read(project, folder, true));
  return found;
}

std::optional<Proposal> Proposals::find(const Root& project, const std::string& id) const {
  const OpenSpecFiles files(boundary_, project);
  const auto open = files.folders(changes_directory);
  if (id != "archive" && std::ranges::binary_search(open, id)) return read(project, id, false);
  const auto past = archives_of(project, id);
  return past.empty() ? std::nullopt : std::optional(read(project, past.back(), true));
}

Proposal Proposals::named(std::string_view label) const {
  const auto [project, id] = parse_proposal_label(boundary_.scope(), label);
  if (auto found = find(*project, id)) return std::move(*found);
  std::string hint = "`banyan proposal list` and the tool `proposals` show them.";
  if (!project->mainline_path.empty())
    hint += " A direction gets one of the mainline's once that is committed, with `banyan direction sync`.";
  throw Error(ErrorKind::not_found, fmt::format("{} has no proposal {}", project->name, printable(id)), hint);
}

std::int64_t Proposals::generation(const Root& project, const std::string& id) const {
  return std::ssize(archives_of(project, id));
}

std::optional<std::int64_t> Proposals::latest_generation(const Root& project, const std::string& id) const {
  const auto found = find(project, id);
  return found ? std::optional(generation(project, id) - (found->archived ? 1 : 0)) : std::nullopt;
}

PrerequisiteStanding Proposals::standing_of(const Prerequisite& prerequisite) const {
  const Prerequisite present = as_named_now(boundary_.scope(), prerequisite);
  const Root* project = find_project_in(boundary_.scope(), present.project);
  if (project == nullptr) return {present, false, "out_of_scope", "its project is not in the scope"};
  try {
    const auto past = archives_of(*project, prerequisite.id);
    const auto meant = static_cast<std::size_t>(prerequisite.generation.value_or(std::ssize(past)));
    const auto found = meant < past.size() ? read(*project, past[meant], true) : find(*project, prerequisite.id);
    if (!found) return {present, false, "missing", "missing"};
    const std::string_view state = word_of(found->state());
    if (found->is_applied()) return {present, true, state, "applied"};
    if (found->dropped) return {present, false, state, "dropped, " + found->progress()};
    return {present, false, state, fmt::format("{}, {}", state, found->progress())};
  } catch (const Error& error) {
    return {present, false, "unreadable", error.what()};
  }
}

std::vector<std::string> Proposals::obstacles(const Proposal& proposal) const {
  std::vector<std::string> found;
  if (proposal.archived) return found;
  if (!proposal.fault.empty()) found.push_back(proposal.fault);
  for (const Prerequisite& each : proposal.prerequisites) {
    const PrerequisiteStanding standing = standing_of(each);
    if (standing.applied) continue;
    found.push_back(fmt::format("its prerequisite {} is not applied ({})", standing.proposal.label(), standing.text));
    if (!each.unlisted) continue;
    found.back() +=
        fmt::format(", and holds without prerequisites.md until `banyan proposal confirm {}`", proposal.label());
  }
  for (const Root& root : boundary_.scope().roots) {
    if (root.kind != RootKind::project || root.name == proposal.owner.name) continue;
    for (const ProposalTask& task : proposal.tasks) {
      if (task.done || !names_path_in(task.text, root, proposal.owner)) continue;
      found.push_back(fmt::format("the task \"{}\" names a file of {}, where work is a prerequisite and never a task",
                                  task.text, root.name));
    }
  }
  return found;
}

std::string Proposals::summary(const Proposal& proposal) const try {
  const OpenSpecFiles files(boundary_, proposal.owner);
  auto text = files.text(proposal.directory + "/proposal.md");
  if (!text) text = files.text(proposal.directory + "/README.md");
  return opening_paragraph(text.value_or(""));
} catch (const Error&) {
  return {};  // Showing the proposal gives the cause.
}

void Proposals::confirm(const Root& project, const std::string& id, const std::vector<Prerequisite>& prerequisites,
                        std::optional<Timestamp> asked_at) {
  std::vector<Prerequisite> present;
  present.reserve(prerequisites.size());
  for (const Prerequisite& each : prerequisites) present.push_back(as_named_now(boundary_.scope(), each));
  const std::int64_t own_generation = generation(project, id);
  database_.execute(
      R"sql(
        INSERT INTO confirmed_proposals (project, id, generation, confirmed_at, prerequisites)
        VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (project, id, generation)
        DO UPDATE SET confirmed_at = ?4, prerequisites = ?5, archived_content = '' WHERE ?6 OR confirmed_at <= ?4
      )sql",
      {project.project_id, id, own_generation, asked_at.value_or(now()), with_prerequisites("", present), !asked_at});
  for (const Prerequisite& each : present) {
    const Root* owner = find_project_in(boundary_.scope(), each.project);
    const auto found = owner == nullptr ? std::nullopt : find(*owner, each.id);
    // An agent creates a set one by one, so an archived namesake may be all that is there of the one that is meant.
    if (!found || (asked_at && found->archived)) continue;
    const auto past = archives_of(*owner, each.id);
    // Confirming anew passes from one that was dropped to the one that has taken its id.
    const bool passes_on = !past.empty() && read(*owner, past.back(), true).dropped;
    database_.execute(
        "INSERT INTO meant_prerequisites VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
        "ON CONFLICT (project, id, generation, needed_project, needed_id) DO UPDATE SET needed_generation = ?6 WHERE "
        "?7",
        {project.project_id, id, own_generation, each.project_id, each.id, std::ssize(past) - (found->archived ? 1 : 0),
         passes_on});
  }
}

std::string Proposals::content_id(const Proposal& proposal) const try {
  const OpenSpecFiles files(boundary_, proposal.owner);
  std::string ids;
  for (const std::string& name : files.markdown_files(proposal.directory)) {
    if (std::ranges::count(proposal.task_files, name) > 0 || name == "prerequisites.md") continue;
    ids.append(name).append(ObjectId::of(files.bytes(proposal.directory + '/' + name).value_or("")).hex());
  }
  return ObjectId::of(ids).hex();
} catch (const Error&) {
  return new_id('u');  // What cannot be read equals nothing.
}

void Proposals::note_archived(const Proposal& proposal, std::int64_t generation, const std::string& content) {
  if (!proposal.confirmed) return;
  database_.execute(
      "UPDATE confirmed_proposals SET confirmed_at = ?, archived_content = ? WHERE project = ? AND id = ? AND "
      "generation = ?",
      {now(), content, proposal.owner.project_id, proposal.id, generation});
}

void Proposals::note_apply_session(const std::string& session, const Proposal& proposal) {
  database_.execute("INSERT INTO apply_sessions (session, root, proposal) VALUES (?, ?, ?)",
                    {session, proposal.owner.path, proposal.id});
}

void Proposals::note_fork(Database& database, const std::string& original, const std::string& fork, const Root& owner) {
  database.execute(
      "INSERT INTO apply_sessions (session, root, proposal) SELECT ?, ?, proposal FROM apply_sessions WHERE session = "
      "?",
      {fork, owner.path, original});
}

std::vector<std::string> Proposals::apply_sessions(const Proposal& proposal) const {
  return database_.values("SELECT session FROM apply_sessions WHERE root = ? AND proposal = ? ORDER BY rowid",
                          {proposal.owner.path, proposal.id});
}

std::string Proposals::applied_by(Database& database, const std::string& session) {
  return database.value("SELECT proposal FROM apply_sessions WHERE session = ?", {session});
}

const Root& project_in(const Scope& scope, std::string_view name_or_id) {
  if (const Root* found = find_project_in(scope, name_or_id)) return *found;
  std::vector<std::string> projects;
  for (const Root& root : scope.roots) {
    if (root.kind == RootKind::project) projects.push_back(fmt::format("{} (id {})", root.name, root.project_id));
  }
  throw Error(ErrorKind::refused, fmt::format("{} is not a project in the scope", printable(name_or_id)),
              fmt::format("The projects are: {}.", join(projects, ", ")));
}

std::pair<const Root*, std::string> parse_proposal_label(const Scope& scope, std::string_view label) {
  const auto slash = label.find('/');
  if (slash == std::string_view::npos) {
    throw Error(ErrorKind::usage, fmt::format("\"{}\" names no project", printable(label)),
                fmt::format("Write PROJECT/ID, as in {}/add-field.", scope.primary().name));
  }
  return {&project_in(scope, label.substr(0, slash)), std::string(label.substr(slash + 1))};
}

}  // namespace banyan
