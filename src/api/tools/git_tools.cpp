// The tools that read and record one repository's history.
#include <fmt/format.h>

#include "api/areas.h"
#include "api/tools/git_target.h"
#include "api/tools/status_view.h"
#include "api/tools/text_page.h"
#include "base/text.h"
#include "git/history.h"
#include "repository/commit.h"
#include "repository/uncommitted_diff.h"
#include "session/session.h"

namespace banyan {
namespace {

constexpr std::int64_t most_logged_commits = 100;
constexpr std::size_t most_commit_paths = 1000;
constexpr std::size_t most_committed_files_shown = 50;

GitTarget repository_target(Request& request) {
  GitTarget target = git_target(request);
  require_repository(request, target);
  return target;
}

Git git_for(Request& request, const GitTarget& target) { return request.session()->git(target.repository.directory); }

std::string revision_or_head(const Request& request) {
  return request.text("revision").empty() ? "HEAD" : request.text("revision");
}

/// `arguments` start with the subcommand.
std::string patch_of(Request& request, const GitTarget& target, std::vector<std::string> arguments) {
  const auto options = patch_options(target.repository.label_prefix);
  arguments.insert(arguments.begin() + 1, options.begin(), options.end());
  arguments.emplace_back("--");
  if (target.path != ".") arguments.push_back(target.path);
  return git_text(git_for(request, target), arguments, request.stop());
}

Reply git_status_tool(Request& request) {
  const GitTarget target = git_target(request);
  std::vector<RepositoryReport> reports{{target.repository}};
  if (target.repository.is_plain()) {
    const auto nested =
        report_on(*request.session(), repositories_beneath(request, target), Detail::status, request.stop());
    reports.insert(reports.end(), nested.begin(), nested.end());
  } else if (!request.has("path")) {
    reports.front().status = status_of(*request.session(), target.repository, request.stop());
  } else {
    reports.front().status = read_status(git_for(request, target), target.pathspec(), request.stop());
  }
  std::string text;
  for (const RepositoryReport& report : reports) text += status_text(report);
  return text_page(request, text);
}

Reply git_diff_tool(Request& request) {
  const GitTarget target = repository_target(request);
  const Git git = git_for(request, target);
  const std::string revision = request.text("revision");
  require_plain_revision(revision);
  std::string patch;
  if (revision.find("..") != std::string::npos) {
    if (request.flag("staged")) throw Error(ErrorKind::usage, "staged cannot go with a range of commits");
    patch = patch_of(request, target, {"diff", revision});
  } else if (request.flag("staged")) {
    std::vector<std::string> arguments{"diff", "--cached"};
    if (!revision.empty()) arguments.push_back(commit_named(git, revision));
    patch = patch_of(request, target, arguments);
  } else {
    patch = uncommitted_diff(*request.session(), target.repository, read_status(git, target.pathspec(), request.stop()),
                             request.stop(), revision.empty() ? "" : commit_named(git, revision), target.path);
  }
  Reply reply = text_page(request, patch);
  if (patch.empty()) reply.text = fmt::format("No changes in {}.\n", target.label());
  return reply;
}

Reply git_log_tool(Request& request) {
  const GitTarget target = repository_target(request);
  const Git git = git_for(request, target);
  const LogQuery query{revision_or_head(request), target.pathspec(), request.number("offset", 0),
                       std::min(request.number("limit", 20), most_logged_commits)};
  // Status 1 is a branch without commits; a broken repository is left for the log to report.
  const bool unborn = query.revision == "HEAD" && git.try_run({"rev-parse", "--quiet", "--verify", "HEAD"}).status == 1;
  const LogPage page = unborn ? LogPage() : read_log(git, query, request.stop());
  std::string text;
  json::array commits;
  for (const auto& [id, date, author, subject] : page.commits) {
    const std::string_view shown = utf8_prefix(subject, 200);
    text += fmt::format("{} {} {}: {}{}\n", id.substr(0, 10), date, utf8_prefix(author, 60), shown,
                        shown.size() < subject.size() ? "…" : "");
    commits.push_back(json::object{{"id", id}, {"date", date}, {"author", author}, {"subject", subject}});
  }
  const std::int64_t next = query.skip + std::ssize(commits);
  if (page.total == 0) {
    text = fmt::format("No commits in {}.\n", target.label());
  } else if (commits.empty()) {
    text = fmt::format("[Offset {} is past the end: the log has {}.]\n", query.skip, counted(page.total, "commit"));
  } else if (next < page.total) {
    text += fmt::format("[Showing commits {}-{} of {}. Continue with offset {}.]\n", query.skip + 1, next, page.total,
                        next);
  }
  return {valid_utf8(text), json::object{{"commits", std::move(commits)}, {"total", page.total}}};
}

Reply git_show_tool(Request& request) {
  const GitTarget target = repository_target(request);
  const Git git = git_for(request, target);
  const std::string commit = commit_named(git, revision_or_head(request));
  if (request.flag("content")) {
    if (target.path == ".") throw Error(ErrorKind::usage, "content needs the path of a file");
    const std::string content = git.run({"cat-file", "blob", commit + ":./" + target.path},
                                        {.output_limit = 32'000'000, .stop = request.stop()});
    if (content.empty()) return text_page(request, "[The file is empty.]");
    if (!looks_binary(content)) return text_page(request, without_bom(content));
    return text_page(request, fmt::format("[A binary file of {}; not shown.]", human_size(content.size())));
  }
  const std::string text = patch_of(request, target,
                                    {"show", "--format=medium", "--date=iso", "--encoding=UTF-8", "--no-show-signature",
                                     "--diff-merges=first-parent", commit});
  return text_page(request, text.empty() ? fmt::format("{} does not change {}.", commit, target.label()) : text);
}

Reply git_blame_tool(Request& request) {
  const GitTarget target = repository_target(request);
  if (target.path == ".") throw Error(ErrorKind::usage, "path must name a file");
  const Git git = git_for(request, target);
  const std::string commit = request.text("revision").empty() ? "" : commit_named(git, request.text("revision"));
  std::string text;
  std::size_t number = 0;
  for (const BlamedLine& line : read_blame(git, target.path, commit, request.stop())) {
    const std::string origin = line.commit.empty()
                                   ? "uncommitted"
                                   : fmt::format("{} {} {}", line.commit.substr(0, 10), line.date, line.author);
    text += fmt::format("{} {}\t{}\n", origin, ++number, line.text);
  }
  return text_page(request, text.empty() ? "[The file is empty.]" : text);
}

/// A submodule that is named as a path is a change to the repository around it.
GitTarget commit_target(const Scope& scope, const fs::path& directory, const fs::path& path) {
  GitTarget target = git_target_at(scope, path);
  if (target.path != "." || path == directory || path == scope.owner(path)->path) return target;
  ScopedRepository outer = repository_holding(scope, path.parent_path());
  if (outer.is_plain()) return target;
  std::string relative = path.lexically_relative(outer.directory);
  return {std::move(outer), std::move(relative)};
}

Reply git_commit_tool(Request& request) {
  const std::string message = request.text("message");
  if (trim(message).empty()) throw Error(ErrorKind::usage, "message is empty");
  const std::vector<std::string> typed_paths = request.list("paths");
  if (request.has("paths") && (typed_paths.empty() || std::ranges::count(typed_paths, "") > 0)) {
    throw Error(ErrorKind::usage, "paths is empty, or holds an empty path", "Leave it out to commit what is staged.");
  }
  if (typed_paths.size() > most_commit_paths) {
    throw Error(ErrorKind::refused, fmt::format("paths is over the limit of {}", most_commit_paths), "Name folders.");
  }
  const fs::path directory = directory_argument(request, Intent::write);
  GitTarget target = git_target_at(request.scope(), directory);
  std::vector<std::string> paths;
  for (const std::string& typed : typed_paths) {
    const fs::path path = path_for_git(request, directory, typed, Intent::write);
    const GitTarget each = commit_target(request.scope(), directory, path);
    const bool may_choose = paths.empty() && (request.text("root").empty() || is_within(path, directory));
    if (may_choose) target = each;
    if (each.repository.work_tree != target.repository.work_tree) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} is not in the repository of {}", each.label(), target.repository.name()),
                  "Commit each repository in a call of its own.");
    }
    paths.push_back(path.lexically_relative(target.repository.directory));
  }
  require_repository(request, target);
  if (paths.empty() && target.path != ".") {
    throw Error(ErrorKind::usage, fmt::format("{} is a folder of {}", target.label(), target.repository.name()),
                "Give it in paths.");
  }

  const Committed committed = commit_changes(*request.session(), target.repository, message, paths);
  const auto& files = committed.files;
  std::string text = fmt::format("Committed {} in {}: {}\n", committed.id.substr(0, 10), target.repository.name(),
                                 counted(files.size(), "file"));
  const std::size_t shown = std::min(files.size(), most_committed_files_shown);
  for (std::size_t index = 0; index < shown; ++index) text += "  " + files[index] + '\n';
  if (shown < files.size()) text += fmt::format("  and {} more\n", files.size() - shown);
  return {text + committed.hook_output,
          json::object{{"commit", committed.id}, {"files", to_array(files)}, {"output", committed.hook_output}}};
}

}  // namespace

Operations git_tools() {
  const Param root{.name = "root"};
  const Param path{.name = "path"};
  const Param revision{.name = "revision"};
  const Param offset{.name = "offset", .type = ParamType::number};
  const Param limit{.name = "limit", .type = ParamType::number, .minimum = 1};
  return {
      {.name = "git_status",
       .door = Door::tool,
       .summary = "Branch and changed files. In all tools, root defaults to the active project; root:dir names a "
                  "nested repository.",
       .params = {root, path, offset},
       .handler = git_status_tool},
      {.name = "git_diff",
       .door = Door::tool,
       .summary = "Changes since revision (HEAD), untracked files too; or of a range a..b.",
       .params = {root, path, revision, {"staged", "", ParamType::flag}, offset},
       .handler = git_diff_tool},
      {.name = "git_log",
       .door = Door::tool,
       .summary = "List commits.",
       .params = {root, path, revision, limit, offset},
       .handler = git_log_tool},
      {.name = "git_show",
       .door = Door::tool,
       .summary = "A commit's message and patch; with content, the file at path as it was then.",
       .params = {root, path, revision, {"content", "", ParamType::flag}, offset},
       .handler = git_show_tool},
      {.name = "git_blame",
       .door = Door::tool,
       .summary = "Each line's last commit.",
       .params = {root, {.name = "path", .required = true}, revision, limit, offset},
       .handler = git_blame_tool},
      {.name = "git_commit",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Commit only paths, new files too; without paths, what is staged. Runs hooks.",
       .params = {root, {.name = "message", .required = true}, {"paths", "", ParamType::list}},
       .handler = git_commit_tool},
  };
}

}  // namespace banyan
