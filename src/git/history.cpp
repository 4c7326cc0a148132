#include "git/history.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "git/patch.h"

namespace banyan {

void require_plain_revision(const std::string& revision) {
  constexpr std::size_t longest_revision = 1000;
  if (revision.starts_with('-') || revision.find('\0') != std::string::npos || revision.size() > longest_revision) {
    throw Error(ErrorKind::usage, fmt::format("{} is not a revision", printable(utf8_prefix(revision, 100))),
                "Give a branch, a tag or a commit, as in HEAD~2. For git's options, use run_command.");
  }
}

std::string commit_named(const Git& git, const std::string& revision) {
  require_plain_revision(revision);
  const ProcessResult result = git.try_run({"rev-parse", "--quiet", "--verify", revision + "^{commit}"});
  // Status 1 means no such revision; others, a broken repository.
  if (result.status == 1 || result.out.starts_with('^')) {
    throw Error(ErrorKind::not_found, fmt::format("{} names no commit in this repository", revision),
                "Check the root, and see its commits with git_log.");
  }
  git.require_success(result, {});
  return std::string(trim(result.out));
}

LogPage read_log(const Git& git, const LogQuery& query, const std::stop_token& stop) {
  require_plain_revision(query.revision);
  const auto list = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {query.revision, "--"});
    arguments.insert(arguments.end(), query.paths.begin(), query.paths.end());
    return git.run(arguments, {.stop = stop});
  };
  // The next commit of a path may lie far back.
  const std::int64_t looked_at = query.count + (query.paths.empty() ? 100 : 1);
  LogPage page;
  const std::string output =
      list({"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%as%x00%aN%x00%s%x00",
            fmt::format("--skip={}", query.skip), fmt::format("--max-count={}", looked_at)});
  const auto fields = split(output, '\0');
  for (std::size_t at = 0; at + 3 < fields.size(); at += 4) {
    page.commits.push_back({std::string(trim(fields[at])), std::string(fields[at + 1]), std::string(fields[at + 2]),
                            std::string(fields[at + 3])});
  }
  if (page.commits.empty() && query.skip > 0) {
    page.total = leading_number(list({"rev-list", "--count"}));
  } else if (std::ssize(page.commits) < looked_at) {
    page.total = query.skip + std::ssize(page.commits);
  }
  page.commits.resize(std::min(page.commits.size(), static_cast<std::size_t>(query.count)));
  return page;
}

std::vector<BlamedLine> read_blame(const Git& git, const std::string& path, const std::string& commit,
                                   const std::stop_token& stop) {
  std::vector<std::string> arguments{
      "-c", "core.quotePath=false", "blame", "--porcelain", "--no-textconv", "--encoding=UTF-8", "--", path};
  if (!commit.empty()) arguments.insert(arguments.end() - 2, commit);
  const std::string output = git.run(arguments, {.stop = stop});

  // A commit's details come only before its first line.
  std::map<std::string_view, BlamedLine> commits;
  std::vector<BlamedLine> lines;
  BlamedLine* current = nullptr;
  Timestamp written_at = 0;
  for (const std::string_view line : split(output, '\n')) {
    const std::string_view key = line.substr(0, line.find(' '));
    const std::string_view value = line.substr(std::min(key.size() + 1, line.size()));
    if (current == nullptr) {
      current = &commits[key];
      if (key.find_first_not_of('0') != std::string_view::npos) current->commit = key;
    } else if (line.starts_with('\t')) {
      lines.emplace_back(*current).text = line.substr(1);
      current = nullptr;
    } else if (key == "author") {
      current->author = value;
    } else if (key == "summary") {
      current->subject = value;
    } else if (key == "filename") {
      current->path = unquoted_name(value);
    } else if (key == "committer-time") {
      current->committed_at = leading_number(value) * 1000;
    } else if (key == "author-time") {
      written_at = leading_number(value) * 1000;
    } else if (key == "author-tz") {
      // The author's own date, as git shows it.
      const std::int64_t zone = leading_number(value.substr(value.starts_with('+') ? 1 : 0));
      current->date = iso_time(written_at + ((zone / 100 * 60) + (zone % 100)) * 60'000).substr(0, 10);
    }
  }
  return lines;
}

VersionsByPath read_versions(const Git& git, const std::vector<std::string>& paths, Timestamp since,
                             const std::stop_token& stop) {
  std::vector<std::string> arguments{"-c",
                                     "core.quotePath=false",
                                     "log",
                                     "--raw",
                                     "--root",
                                     "--no-abbrev",
                                     "--no-renames",
                                     "--no-follow",
                                     "--no-color",
                                     "--no-show-signature",
                                     "--encoding=UTF-8",
                                     "--format=%H %ct %s"};
  arguments.insert(arguments.end(), {fmt::format("--max-count={}", 1000 * paths.size()),
                                     fmt::format("--max-age={}", since / 1000), "HEAD", "--"});
  arguments.insert(arguments.end(), paths.begin(), paths.end());
  const std::string output = git.run(arguments, {.stop = stop});
  VersionsByPath versions;
  CommittedVersion current;
  for (const std::string_view line : split(output, '\n')) {
    const auto words = split(line, ' ');
    if (line.starts_with(':') && words.size() > 3) {
      current.content = words[3].find_first_not_of('0') == std::string_view::npos ? "" : words[3];
      versions[unquoted_name(line.substr(line.find('\t') + 1))].push_back(current);
    } else if (words.size() > 1) {
      current = {std::string(words[0]), std::string(trim(line.substr(words[0].size() + 1 + words[1].size()))),
                 leading_number(words[1]) * 1000};
    }
  }
  return versions;
}

}  // namespace banyan
