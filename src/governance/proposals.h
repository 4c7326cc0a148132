#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/enums.h"
#include "base/time.h"
#include "governance/proposal_text.h"
#include "scope/location.h"

namespace banyan {

class Database;

BOOST_DEFINE_ENUM_CLASS(ProposalState, unconfirmed, confirmed, applying, applied, archived);

/// In an archived proposal's folder, it says that the proposal was given up.
inline constexpr std::string_view dropped_mark = "DROPPED";

/// How far a prerequisite is.
struct PrerequisiteStanding {
  Prerequisite proposal;  // under its project's present name
  bool applied = false;
  std::string_view state;  // a proposal's, or "missing", "out_of_scope" or "unreadable"
  std::string text;        // "applied", or why not: its state, or that it is missing or out of scope
};

/// A change under `openspec/changes`, as it is on disk now.
struct Proposal {
  Root owner;
  std::string id;
  std::string directory;  // relative to the owner
  bool confirmed = false;
  bool archived = false;
  bool dropped = false;  // archived without its deltas, or with no task done
  std::vector<ProposalTask> tasks;
  std::vector<Prerequisite> prerequisites;
  std::vector<std::string> task_files;  // relative to `directory`
  std::string fault;                    // why it could not be read in full

  std::string label() const { return owner.name + '/' + id; }
  std::size_t tasks_done() const;
  bool is_applied() const { return archived ? !dropped : !tasks.empty() && tasks_done() == tasks.size(); }
  ProposalState state() const;
  /// "2/5 tasks".
  std::string progress() const;
};

/// The proposals of a scope's projects. The files are the truth; the store only knows which ones a person confirmed.
class Proposals {
 public:
  Proposals(Database& database, const Boundary& boundary) : database_(database), boundary_(boundary) {}

  /// Throws if the project's OpenSpec settings rule a new proposal out.
  void require_creatable_in(const Root& project) const;

  /// By id, the archived ones last.
  std::vector<Proposal> of(const Root& project, bool with_archived = false) const;
  /// The open one of that id, else the one archived last.
  std::optional<Proposal> find(const Root& project, const std::string& id) const;
  /// Takes `PROJECT/ID`. Throws if there is none.
  Proposal named(std::string_view label) const;

  /// How many of that id are archived. An id can be used again, and a confirmation covers only one use. Counting on
  /// disk holds whichever tool archives, when that is undone, and when a direction has archived what the mainline has
  /// not.
  std::int64_t generation(const Root& project, const std::string& id) const;

  /// The generation of the proposal that `find` gives; nothing if there is none.
  std::optional<std::int64_t> latest_generation(const Root& project, const std::string& id) const;

  PrerequisiteStanding standing_of(const Prerequisite& prerequisite) const;
  /// What speaks against Apply: prerequisites that are not applied, and tasks that lie in another root.
  std::vector<std::string> obstacles(const Proposal& proposal) const;

  /// The opening paragraph of proposal.md; empty if that cannot be read.
  std::string summary(const Proposal& proposal) const;

  /// Only for what a person has agreed to. The prerequisites then hold whatever becomes of prerequisites.md, which
  /// an agent can write. With `asked_at`, it does nothing if the id has been confirmed or archived since.
  void confirm(const Root& project, const std::string& id, const std::vector<Prerequisite>& prerequisites,
               std::optional<Timestamp> asked_at = {});

  /// Names the content of its documents, tasks and prerequisites aside.
  std::string content_id(const Proposal& proposal) const;
  /// From now on the confirmation covers only this content, so it survives an undo, and does not pass to another
  /// proposal of the same id once the archived one is deleted.
  void note_archived(const Proposal& proposal, std::int64_t generation, const std::string& content);

  void note_apply_session(const std::string& session, const Proposal& proposal);
  /// The fork of an Apply session is one too.
  static void note_fork(Database& database, const std::string& original, const std::string& fork, const Root& owner);
  /// Those in this copy of its project, the oldest first.
  std::vector<std::string> apply_sessions(const Proposal& proposal) const;
  /// The id of the proposal that a session applies; empty for any other session.
  static std::string applied_by(Database& database, const std::string& session);

 private:
  Proposal read(const Root& project, const std::string& folder, bool archived) const;
  std::vector<std::string> archives_of(const Root& project, const std::string& id) const;
  void bind_prerequisites(Proposal& confirmed) const;

  Database& database_;
  const Boundary& boundary_;
};

/// By name or id. Throws unless it is a project of the scope.
const Root& project_in(const Scope& scope, std::string_view name_or_id);

/// Splits `PROJECT/ID`, and throws if the project is not in the scope.
std::pair<const Root*, std::string> parse_proposal_label(const Scope& scope, std::string_view label);

}  // namespace banyan
