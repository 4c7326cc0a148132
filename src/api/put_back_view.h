#pragma once

#include "api/request.h"
#include "session/undo.h"

// What undo and restore share: the preview, the question and the result.
namespace banyan {

inline constexpr std::size_t previewed_files = 200;

using Planner = std::function<RestorePlan(const PathSelection&)>;

std::string list_changes(const std::vector<FileChange>& files, const std::vector<GitChange>& git, std::size_t limit,
                         bool numbered = false);
json::object plan_json(const RestorePlan& plan);
/// Passes on its notices, and names what it leaves alone.
void tell_about(Request& request, const RestorePlan& plan);

/// A mistyped exception would put back the very file that it was meant to protect.
void require_effect_of_exceptions(Request& request, const PathSelection& selection, const Planner& planner);

/// Previews the plan until the person accepts it, and returns that one. What they leave out joins the selection.
RestorePlan agreed_plan(Request& request, const std::string& action, RestorePlan plan, PathSelection& selection,
                        const Planner& planner);

/// The whole command, with the options that named the place.
std::string undo_command(const Request& request, const TurnRecord& turn);

/// Adds the outcome to a plan's data. The exit status is 1 if nothing was changed.
Reply report_restored(Request& request, const Session& session, const std::string& headline, const PutBack& done,
                      json::object data);

}  // namespace banyan
