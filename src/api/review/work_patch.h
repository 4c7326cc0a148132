#pragma once

#include <list>

#include "api/direction/direction_target.h"
#include "api/review/review_view.h"
#include "repository/review_store.h"

namespace banyan {

/// A direction or the mainline, as a review names it.
struct ReviewedPlace {
  Workspace workspace;
  std::optional<Direction> direction;
  SessionScope session;
  ReviewStore store;
};
ReviewedPlace reviewed_place(Request& request, const std::string& name);

struct ChangedFile {
  ReviewedFile shown;  // without its lines
  FilePatch patch;
  fs::path directory;  // from which the patch's paths start
  std::string base;    // the commit that it is compared with
};

/// All of a direction's work, committed or not, since it left its base or last took that in; or what is uncommitted on
/// the mainline. What cannot be shown is told in notices.
class WorkPatch {
 public:
  /// With `paths`, as the user types them, only what lies in those.
  WorkPatch(Request& request, const ReviewedPlace& place, const std::vector<std::string>& paths = {});
  WorkPatch(const WorkPatch&) = delete;
  WorkPatch& operator=(const WorkPatch&) = delete;

  const std::vector<ChangedFile>& files() const { return files_; }

 private:
  void add_mainline(const SessionScope& session);
  void add_direction(const Workspace& workspace, const Direction& direction);
  void add(const fs::path& directory, const std::string& base, const Patch& patch);

  Request& request_;
  Scope scope_;
  std::vector<fs::path> wanted_;
  std::list<std::string> texts_;  // which the patches point into
  std::vector<ChangedFile> files_;
};

/// The hunk as git prints it.
std::string hunk_text(const PatchHunk& hunk);

}  // namespace banyan
