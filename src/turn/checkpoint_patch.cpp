#include "turn/checkpoint_patch.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "checkpoint/checkpoints.h"
#include "files/encoding.h"
#include "git/patch.h"
#include "index/encoding_rules.h"

namespace banyan {
namespace {

constexpr std::uint64_t patched_bytes_limit = 200'000'000;

/// Empty for what git does not track.
std::string_view git_mode_of(const FileVersion& version) {
  if (version.kind == EntryKind::link) return "120000";
  if (version.kind != EntryKind::file) return "";
  return (version.mode & 0100U) != 0 ? "100755" : "100644";
}

bool fits_in_a_patch(const FileChange& change) {
  // One database or log would otherwise keep a whole turn from being shown.
  if (std::max(change.before.size, change.after.size) > (change.ignored ? 1'000'000 : 50'000'000)) return false;
  if (is_git_name(fs::path(change.path).filename().native())) return false;
  return change.is_covered() && (git_mode_of(change.before) != git_mode_of(change.after) ||
                                 (change.before.has_content() && change.before.content != change.after.content));
}

using ChangesByPath = std::map<std::string, const FileChange*>;

/// Decoded as `git diff` and `git apply` do it, unless that would hide the change.
std::string patched_content(const Checkpoints& checkpoints, const FileChange& change, const FileVersion& version,
                            std::string_view encoding) {
  std::string bytes = checkpoints.content(version);
  if (encoding.empty() || version.kind != EntryKind::file) return bytes;
  std::string text = as_git_stores(bytes, encoding);
  const FileVersion& other = &version == &change.before ? change.after : change.before;
  return other.has_content() && as_git_stores(checkpoints.content(other), encoding) == text ? std::move(bytes)
                                                                                            : std::move(text);
}

/// One side of the changes as a commit, for `git fast-import`.
void append_import(std::string& stream, std::string_view branch, const ChangesByPath& changes,
                   FileVersion FileChange::* side, const SessionScope& session) {
  const Boundary boundary = session.boundary();
  DeclaredEncodings encodings(boundary);
  stream += fmt::format("commit refs/heads/{}\ncommitter Banyan <> 0 +0000\ndata 0\n", branch);
  for (const auto& [path, change] : changes) {
    const FileVersion& version = change->*side;
    if (!version.has_content()) continue;
    const Root* root = session.scope().find(change->root);
    const std::string content = patched_content(session.host().checkpoints, *change, version,
                                                root != nullptr ? encodings.of(root->path / change->path) : "");
    stream +=
        fmt::format("M {} inline {}\ndata {}\n{}\n", git_mode_of(version), quoted_path(path), content.size(), content);
  }
  stream += '\n';
}

std::string diff_of_import(const SessionScope& session, std::string stream, const std::stop_token& stop) {
  const auto program = find_trusted_program("git", session.caller().env, session.sandbox_policy());
  if (!program) throw Error(ErrorKind::not_found, "git is not on PATH, and a patch needs it", "Install git.");
  // The next daemon empties this directory, should this one die.
  const fs::path scratch = private_directory(session.host().directories.runtime / "sessions" / new_id('p'));
  const ScopeExit remove([&] {
    std::error_code already_gone;
    fs::remove_all(scratch, already_gone);
  });
  const Caller bare{scratch, 077, {{"GIT_CONFIG_NOSYSTEM", "1"}, {"GIT_ATTR_NOSYSTEM", "1"}}};
  const Git git(scratch, bare, [&](Command command, const RunOptions& options) {
    command.argv.front() = *program;
    return run_process(command, options);
  });
  git.run({"init", "--quiet", "--bare", "--template="});
  git.run({"-c", "core.fsync=none", "-c", "core.compression=0", "fast-import", "--quiet"},
          {.input = std::move(stream), .stop = stop});
  return git.run({"diff-tree", "-r", "--binary", "--no-renames", "before", "after"}, {.stop = stop});
}

/// A file that changed its type has two sections with the same first line, which stay together.
std::vector<std::string> patch_sections(std::string_view patch) {
  std::vector<std::string> sections;
  std::string_view header;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("diff --git ") && std::exchange(header, line) != line) sections.emplace_back();
    if (!sections.empty()) sections.back().append(line) += '\n';
  }
  return sections;
}

}  // namespace

std::vector<std::string> patches_for(const SessionScope& session, const std::vector<FileChange>& changes,
                                     bool name_roots, const std::stop_token& stop) {
  ChangesByPath by_path;  // in git's order
  std::uint64_t bytes = 0;
  for (const FileChange& change : changes) {
    if (!fits_in_a_patch(change)) continue;
    by_path[name_roots ? change.root + '/' + change.path : change.path] = &change;
    bytes += change.before.size + change.after.size;
  }
  if (bytes > patched_bytes_limit) {
    throw Error(ErrorKind::refused,
                fmt::format("the changed files hold {}, and a patch takes at most {}", human_size(bytes),
                            human_size(patched_bytes_limit)),
                "Choose fewer with --root or --path.");
  }
  std::vector<std::string> patches(changes.size());
  if (by_path.empty()) return patches;

  std::string stream;
  append_import(stream, "before", by_path, &FileChange::before, session);
  append_import(stream, "after", by_path, &FileChange::after, session);
  auto sections = patch_sections(diff_of_import(session, std::move(stream), stop));
  if (sections.size() != by_path.size()) {
    throw Error(ErrorKind::failed,
                fmt::format("git's patch covers {} of {}", sections.size(), counted(by_path.size(), "changed file")));
  }
  auto section = sections.begin();
  for (const auto& [path, change] : by_path) patches.at(change - changes.data()) = std::move(*section++);
  return patches;
}

}  // namespace banyan
