// The tools that read and record the repositories' history.
#include <fmt/format.h>

#include "api/tools/git_target.h"
#include "api/tools/paging.h"
#include "api/tools/status_view.h"
#include "api/typed.h"
#include "base/text.h"
#include "git/history.h"
#include "repository/commit.h"
#include "repository/hidden_changes.h"
#include "repository/uncommitted_diff.h"
#include "session/session.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(LoggedCommit, (), (id, date, author, subject));

namespace {

constexpr std::int64_t most_logged_commits = 100;
constexpr std::size_t most_commit_paths = 1000;
constexpr std::size_t most_committed_files_shown = 50;

struct RevisionArguments {
  BANYAN_OPTION(std::string, root, "");
  BANYAN_OPTION(std::string, path, "");
  BANYAN_OPTION(std::string, revision, "");

  std::string revision_or_head() const { return revision.empty() ? "HEAD" : revision; }
};
BOOST_DESCRIBE_STRUCT(RevisionArguments, (), (root, path, revision));

GitTarget repository_target(Request& request, const RevisionArguments& given) {
  GitTarget target = git_target(request, given.root, given.path);
  require_repository(request, target);
  return target;
}

Git git_for(Request& request, const GitTarget& target) { return request.session()->git(target.repository.directory); }

/// `arguments` start with the subcommand.
std::string patch_of(Request& request, const GitTarget& target, std::vector<std::string> arguments) {
  const auto options = patch_options(target.repository.label_prefix);
  arguments.insert(arguments.begin() + 1, options.begin(), options.end());
  arguments.emplace_back("--");
  if (target.path != ".") arguments.push_back(target.path);
  return without_hidden(git_text(git_for(request, target), arguments, request.stop()), target.repository,
                        request.boundary());
}

struct GitStatusArguments {
  BANYAN_OPTION(std::string, root, "");
  BANYAN_OPTION(std::optional<std::string>, path, "");
  BANYAN_OPTION(std::int64_t, offset, "");
};
BOOST_DESCRIBE_STRUCT(GitStatusArguments, (), (root, path, offset));

std::vector<RepositoryReport> report_on_all_roots(Request& request, Detail detail) {
  return report_on(*request.session(), repositories_in(request.services().tables, request.boundary()), detail,
                   request.stop());
}

std::vector<RepositoryReport> status_reports(Request& request, const GitStatusArguments& given) {
  if (given.root.empty() && !given.path) return report_on_all_roots(request, Detail::status);
  const GitTarget target = git_target(request, given.root, given.path.value_or(""));
  std::vector<RepositoryReport> reports{{target.repository}};
  if (target.repository.is_plain()) {
    const auto nested =
        report_on(*request.session(), repositories_beneath(request, target), Detail::status, request.stop());
    reports.insert(reports.end(), nested.begin(), nested.end());
  } else if (!given.path) {
    reports.front().status = status_of(*request.session(), target.repository, request.stop());
  } else {
    reports.front().status = read_status(git_for(request, target), target.pathspec(), request.stop());
  }
  return reports;
}

TextPage git_status_tool(Request& request, const GitStatusArguments& given) {
  auto reports = status_reports(request, given);
  std::string text;
  for (RepositoryReport& report : reports) {
    report.status = without_hidden(std::move(report.status), report.repository, request.boundary());
    text += status_text(report);
  }
  return text_page(text, {.offset = given.offset});
}

struct GitDiffArguments : RevisionArguments {
  BANYAN_OPTION(bool, staged, "");
  BANYAN_OPTION(std::int64_t, offset, "");
};
BOOST_DESCRIBE_STRUCT(GitDiffArguments, (RevisionArguments), (staged, offset));

/// Says first which roots it cannot speak for.
TextPage diff_of_all_roots(Request& request, const GitDiffArguments& given) {
  std::string left_out;
  std::string patch;
  Strings compared;
  Strings changed;
  auto reports = report_on_all_roots(request, given.staged ? Detail::status : Detail::diff);
  for (RepositoryReport& report : reports) {
    if (report.repository.is_plain() || !report.error.empty()) {
      left_out += fmt::format("[{}]\n", trim(status_heading(report)));
      continue;
    }
    const std::string own = given.staged
                                ? patch_of(request, {report.repository, "."}, {"diff", "--cached"})
                                : without_hidden(std::move(report.diff), report.repository, request.boundary());
    compared.push_back(report.repository.name());
    if (!own.empty()) changed.push_back(report.repository.name());
    patch += own;
  }
  if (compared.empty()) throw Error(ErrorKind::refused, "git can compare no root", std::string(trim(left_out)));
  TextPage page = text_page(left_out + patch, {.offset = given.offset});
  if (patch.empty()) page.with_footer = fmt::format("{}No changes in {}.\n", left_out, join(compared, ", "));
  if (page.next_offset && changed.size() > 1)
    request.notice(fmt::format("There are changes in {}.", join(changed, ", ")));
  return page;
}

TextPage git_diff_tool(Request& request, const GitDiffArguments& given) {
  const bool is_general = given.root.empty() && given.path.empty();
  if (is_general && given.revision_or_head() == "HEAD") return diff_of_all_roots(request, given);
  const GitTarget target = repository_target(request, given);
  const Git git = git_for(request, target);
  const std::string& revision = given.revision;
  require_plain_revision(revision);
  std::string patch;
  if (revision.find("..") != std::string::npos) {
    if (given.staged) throw Error(ErrorKind::usage, "staged cannot go with a range of commits");
    patch = patch_of(request, target, {"diff", revision});
  } else if (given.staged) {
    std::vector<std::string> arguments{"diff", "--cached"};
    if (!revision.empty()) arguments.push_back(commit_named(git, revision));
    patch = patch_of(request, target, arguments);
  } else {
    patch = uncommitted_diff(*request.session(), target.repository, read_status(git, target.pathspec(), request.stop()),
                             request.stop(), revision.empty() ? "" : commit_named(git, revision), target.path);
    patch = without_hidden(std::move(patch), target.repository, request.boundary());
  }
  TextPage page = text_page(patch, {.offset = given.offset});
  if (patch.empty()) page.with_footer = fmt::format("No changes in {}.\n", target.label());
  if (is_general && request.scope().roots.size() > 1) {
    request.notice(
        fmt::format("A revision belongs to one repository, here {}. Give root for another.", target.label()));
  }
  return page;
}

struct GitLogArguments : RevisionArguments {
  PagingArguments page;
};
BOOST_DESCRIBE_STRUCT(GitLogArguments, (RevisionArguments), (page));

struct GitLog : LogPage {
  std::string text;
};
BOOST_DESCRIBE_STRUCT(GitLog, (), (commits, total));

GitLog git_log_tool(Request& request, const GitLogArguments& given) {
  const GitTarget target = repository_target(request, given);
  const Git git = git_for(request, target);
  const LogQuery query{given.revision_or_head(), target.pathspec(), given.page.offset,
                       std::min(given.page.limit.value_or(20), most_logged_commits)};
  LogPage page{.total = 0};
  try {
    page = read_log(git, query, request.stop());
  } catch (const Error&) {
    // Status 1 is a branch without commits.
    if (query.revision != "HEAD" || git.try_run({"rev-parse", "--quiet", "--verify", "HEAD"}).status != 1) throw;
  }
  std::string text;
  for (const auto& [id, date, author, subject] : page.commits) {
    const std::string_view shown = utf8_prefix(subject, 200);
    text += fmt::format("{} {} {}: {}{}\n", id.substr(0, 10), date, utf8_prefix(author, 60), shown,
                        shown.size() < subject.size() ? "…" : "");
  }
  const std::int64_t next = query.skip + std::ssize(page.commits);
  if (page.total == 0) {
    text = fmt::format("No commits in {}.\n", target.label());
  } else if (page.commits.empty()) {
    text = fmt::format("[Offset {} is past the end: the log has {}.]\n", query.skip,
                       counted(page.total.value_or(0), "commit"));
  } else if (!page.total || next < *page.total) {
    text += fmt::format("[Showing commits {}-{}{}. Continue with offset {}.]\n", query.skip + 1, next,
                        page.total ? fmt::format(" of {}", *page.total) : "", next);
  }
  return {page, valid_utf8(text)};
}

struct GitShowArguments : RevisionArguments {
  BANYAN_OPTION(bool, content, "");
  BANYAN_OPTION(std::int64_t, offset, "");
};
BOOST_DESCRIBE_STRUCT(GitShowArguments, (RevisionArguments), (content, offset));

TextPage git_show_tool(Request& request, const GitShowArguments& given) {
  const GitTarget target = repository_target(request, given);
  const Git git = git_for(request, target);
  const std::string commit = commit_named(git, given.revision_or_head());
  const PagingArguments wanted{.offset = given.offset};
  if (given.content) {
    if (target.path == ".") throw Error(ErrorKind::usage, "content needs the path of a file");
    const std::string content = git.run({"cat-file", "blob", commit + ":./" + target.path},
                                        {.output_limit = 32'000'000, .stop = request.stop()});
    if (content.empty()) return text_page("[The file is empty.]", wanted);
    if (!looks_binary(content)) return text_page(without_bom(content), wanted);
    return text_page(fmt::format("[A binary file of {}; not shown.]", human_size(content.size())), wanted);
  }
  const std::string text = patch_of(request, target,
                                    {"show", "--format=medium", "--date=iso", "--encoding=UTF-8", "--no-show-signature",
                                     "--diff-merges=first-parent", commit});
  return text_page(text.empty() ? fmt::format("{} does not change {}.", commit, target.label()) : text, wanted);
}

struct GitBlameArguments {
  BANYAN_OPTION(std::string, root, "");
  BANYAN_REQUIRED(std::string, path, "");
  BANYAN_OPTION(std::string, revision, "");
  PagingArguments page;
};
BOOST_DESCRIBE_STRUCT(GitBlameArguments, (), (root, path, revision, page));

TextPage git_blame_tool(Request& request, const GitBlameArguments& given) {
  const GitTarget target = repository_target(request, {given.root, given.path});
  if (target.path == ".") throw Error(ErrorKind::usage, "path must name a file");
  const Git git = git_for(request, target);
  const std::string commit = given.revision.empty() ? "" : commit_named(git, given.revision);
  std::string text;
  std::size_t number = 0;
  for (const BlamedLine& line : read_blame(git, target.path, commit, request.stop())) {
    const std::string origin = line.commit.empty()
                                   ? "uncommitted"
                                   : fmt::format("{} {} {}", line.commit.substr(0, 10), line.date, line.author);
    text += fmt::format("{} {}\t{}\n", origin, ++number, line.text);
  }
  return text_page(text.empty() ? "[The file is empty.]" : text, given.page);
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

struct GitCommitArguments {
  BANYAN_OPTION(std::string, root, "");
  BANYAN_REQUIRED(std::string, message, "");
  BANYAN_OPTION(std::optional<Strings>, paths, "");
};
BOOST_DESCRIBE_STRUCT(GitCommitArguments, (), (root, message, paths));

struct GitCommit {
  std::string commit;
  Strings files;
  std::string output;
  std::string repository;
};
BOOST_DESCRIBE_STRUCT(GitCommit, (), (commit, files, output));

GitCommit git_commit_tool(Request& request, const GitCommitArguments& given) {
  if (trim(given.message).empty()) throw Error(ErrorKind::usage, "message is empty");
  const Strings typed_paths = given.paths.value_or(Strings());
  if (given.paths && (typed_paths.empty() || std::ranges::count(typed_paths, "") > 0)) {
    throw Error(ErrorKind::usage, "paths is empty, or holds an empty path", "Leave it out to commit what is staged.");
  }
  if (typed_paths.size() > most_commit_paths) {
    throw Error(ErrorKind::refused, fmt::format("paths is over the limit of {}", most_commit_paths), "Name folders.");
  }
  const fs::path directory = directory_argument(request, given.root, Intent::write);
  GitTarget target = git_target_at(request.scope(), directory);
  std::vector<std::string> paths;
  for (const std::string& typed : typed_paths) {
    const fs::path path = path_for_git(request, directory, typed, Intent::write);
    const GitTarget each = commit_target(request.scope(), directory, path);
    const bool may_choose = paths.empty() && (given.root.empty() || is_within(path, directory));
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

  const Committed committed = commit_changes(request.session()->for_agent(), target.repository, given.message, paths);
  return {committed.id, committed.files, committed.hook_output, target.repository.name()};
}

std::string git_commit_text(const GitCommit& made) {
  const Strings& files = made.files;
  std::string text = fmt::format("Committed {} in {}: {}\n", made.commit.substr(0, 10), made.repository,
                                 counted(files.size(), "file"));
  const std::size_t shown = std::min(files.size(), most_committed_files_shown);
  for (std::size_t index = 0; index < shown; ++index) text += "  " + files[index] + '\n';
  if (shown < files.size()) text += fmt::format("  and {} more\n", files.size() - shown);
  return text + made.output;
}

}  // namespace

Operations git_tools() {
  return {
      {.name = "git_status",
       .door = Door::tool,
       .summary =
           "Branch and changed files of all roots, or of root. In all tools, root:dir names a nested repository.",
       .handler = handler_of<git_status_tool, &TextPage::with_footer>},
      {.name = "git_diff",
       .door = Door::tool,
       .summary = "Uncommitted changes of all roots, untracked files too. With revision or a range a..b, of one root.",
       .handler = handler_of<git_diff_tool, &TextPage::with_footer>},
      {.name = "git_log",
       .door = Door::tool,
       .summary = "List commits of root, by default the active project.",
       .handler = handler_of<git_log_tool, &GitLog::text>},
      {.name = "git_show",
       .door = Door::tool,
       .summary = "A commit's message and patch; with content, the file at path as it was then.",
       .handler = handler_of<git_show_tool, &TextPage::with_footer>},
      {.name = "git_blame",
       .door = Door::tool,
       .summary = "Each line's last commit.",
       .handler = handler_of<git_blame_tool, &TextPage::with_footer>},
      {.name = "git_commit",
       .door = Door::tool,
       .effect = Effect::executes,
       .summary = "Commit only paths, new files too; without paths, what is staged. Runs hooks.",
       .handler = handler_of<git_commit_tool, git_commit_text>},
  };
}

}  // namespace banyan
