#pragma once

#include "api/request.h"
#include "checkpoint/reason.h"
#include "governance/file_origins.h"
#include "governance/lineage.h"
#include "scope/location.h"

namespace banyan {

/// Traces files of the roots, which may be gone. They are named first, so that git is asked about them together.
class FileTracer {
 public:
  explicit FileTracer(Request& request) : request_(request) {}

  void expect(const fs::path& file);
  FileOrigins origins_at(const Location& file);

 private:
  Request& request_;
  std::map<fs::path, std::vector<std::string>> expected_;  // both by work tree
  std::map<fs::path, TracedRepository> repositories_;
};

BOOST_DESCRIBE_STRUCT(TracedCommit, (), (id, subject));

struct ShownLink {
  LinkKind kind{};
  std::string id;
  std::string title;
  Omittable<std::string> project;  // the owner of a proposal
};
BOOST_DESCRIBE_STRUCT(ShownLink, (), (kind, id, title, project));

ShownLink shown_link(Request& request, const LineageLink& link);
/// As in "proposal api/add-field".
std::string describe_link(const ShownLink& link);

BOOST_DEFINE_ENUM_CLASS(NoDecisionKind, direct);

struct NoDecision {
  NoDecisionKind kind{};
};
BOOST_DESCRIBE_STRUCT(NoDecision, (), (kind));

/// The conversation, task, decision and commits behind one change.
struct ShownTrace {
  std::string session;
  std::string direction;
  std::int64_t turn = 0;
  TurnKind kind{};
  IsoTime time;
  std::optional<std::string> prompt;  // none if it is withheld, and then nor are the next three
  std::optional<std::string> answer;
  std::optional<ShownLink> task;
  std::optional<std::variant<NoDecision, ShownLink>> decision;
  std::optional<std::string> moved_from;
  Strings concurrent_sessions;
  std::vector<TracedCommit> commits;
  bool uncommitted = false;
  std::vector<std::size_t> lines;
  bool lines_recorded = false;
  std::string lines_summary;
  bool transcript_deleted = false;
  std::string longer_answer;  // so that the text can mark a cut
};
BOOST_DESCRIBE_STRUCT(ShownTrace, (),
                      (session, direction, turn, kind, time, prompt, answer, task, decision, moved_from,
                       concurrent_sessions, commits, uncommitted, lines, lines_recorded, lines_summary));

/// With `discreet`, the words of a session in another workspace are withheld, since they may tell of projects outside
/// this scope.
ShownTrace shown_trace(Request& request, const TracedChange& traced, bool discreet);
std::string trace_text(const ShownTrace& trace);

std::string describe_commit(const TracedCommit& commit);

}  // namespace banyan
