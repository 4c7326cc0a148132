#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/time.h"
#include "git/git.h"

namespace banyan {

/// Throws for text that git could take as an option.
void require_plain_revision(const std::string& revision);

/// The id of the commit that a revision names. Throws if it names none.
std::string commit_named(const Git& git, const std::string& revision);

struct LoggedCommit {
  std::string id;
  std::string date;
  std::string author;
  std::string subject;
};

struct LogPage {
  std::vector<LoggedCommit> commits;
  std::optional<std::int64_t> total;  // only if the end is near, since counting walks the whole history
};

struct LogQuery {
  std::string revision;  // or a range
  std::vector<std::string> paths;
  std::int64_t skip = 0;
  std::int64_t count = 0;
};

/// The newest first.
LogPage read_log(const Git& git, const LogQuery& query, const std::stop_token& stop);

struct BlamedLine {
  std::string commit;  // empty if the line is not committed
  std::string date;
  std::string author;
  std::string text;
  std::string subject;
  std::string path;  // in that commit, from the top of the repository
  Timestamp committed_at = 0;
};

/// Of the file as it is, or as it was in `commit` if that is given.
std::vector<BlamedLine> read_blame(const Git& git, const std::string& path, const std::string& commit,
                                   const std::stop_token& stop);

struct CommittedVersion {
  std::string commit;
  std::string subject;
  Timestamp committed_at = 0;
  std::string content;  // the blob's id; empty if the commit deleted the file
};

using VersionsByPath = std::map<std::string, std::vector<CommittedVersion>>;

/// What the commits of HEAD since a time made of these files, the newest first, and up to 1,000 for each.
VersionsByPath read_versions(const Git& git, const std::vector<std::string>& paths, Timestamp since,
                             const std::stop_token& stop);

}  // namespace banyan
