#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scope/scope.h"

// What a proposal's tasks.md, prerequisites.md and proposal.md say. All text here has LF line ends and no BOM.
namespace banyan {

struct ProposalTask {
  std::string text;
  bool done = false;
};

/// Another proposal that must be applied first. Ids mean nothing on another machine, so the name is kept too.
struct Prerequisite {
  std::string project;
  std::string id;
  std::string project_id;
  bool unlisted = false;                   // a person confirmed it, and prerequisites.md has lost it
  std::optional<std::int64_t> generation;  // the use of its id that was there when a person confirmed

  std::string label() const { return project + '/' + id; }
};

/// Counts what OpenSpec counts: any list item with a box, even in a code fence. `[x](url)` is a link.
std::vector<ProposalTask> parse_proposal_tasks(std::string_view text);
/// Whether a task of `owner` names a file of another root, by `root:path` or by an absolute or a relative path.
bool names_path_in(const std::string& task, const Root& root, const Root& owner);

/// A list item that names no proposal is an error, since a prerequisite that is passed over lets Apply start early.
std::vector<Prerequisite> parse_prerequisites(std::string_view text);
bool is_listed(const Prerequisite& wanted, const std::vector<Prerequisite>& list);
/// `text`, the content of a prerequisites.md or nothing, with those added that it lacks.
std::string with_prerequisites(std::string text, const std::vector<Prerequisite>& prerequisites);

/// The first that is no heading or comment, shortened to a line.
std::string opening_paragraph(std::string text);

}  // namespace banyan
