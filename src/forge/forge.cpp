#include "forge/forge.h"

#include "base/text.h"

namespace banyan {

void PullReviews::set_verdict(const std::string& reviewer, std::optional<bool> approves) {
  std::erase(approved_by, reviewer);
  std::erase(changes_requested_by, reviewer);
  if (approves) (*approves ? approved_by : changes_requested_by).push_back(reviewer);
}

std::unique_ptr<Forge> open_forge(ForgeApi api) {
  const ForgeKind kind = api.repository().kind;
  if (kind == ForgeKind::github) return open_github(std::move(api));
  return kind == ForgeKind::gitlab ? open_gitlab(std::move(api)) : open_gitea(std::move(api));
}

std::string link_at(const json::value& parent, std::string_view key) {
  std::string url = string_at(parent, key);
  return url.starts_with("https://") || url.starts_with("http://") ? url : "";
}

PullRequest pull_in_githubs_form(const json::value& pull) {
  PullRequest found{integer_at(pull, "number"), link_at(pull, "html_url"), string_at(pull, "title"),
                    string_at(pull, "body"), string_at(member(pull, "head"), "sha")};
  if (string_at(pull, "state") != "open")
    found.state = string_at(pull, "merged_at").empty() ? PullState::closed : PullState::merged;
  found.is_draft = bool_at(pull, "draft");
  // It is null while GitHub works it out.
  found.conflicts = member(pull, "mergeable") == json::value(false);
  return found;
}

ForgeCheck check_of_status(const json::value& status, const std::string& state) {
  ForgeCheck check{string_at(status, "context"), CheckOutcome::passed, link_at(status, "target_url"),
                   string_at(status, "description")};
  if (state == "pending") check.outcome = CheckOutcome::pending;
  if (state == "failure" || state == "error") check.outcome = CheckOutcome::failed;
  return check;
}

std::string repository_route(const ForgeRepository& repository) {
  std::string route = "/repos";
  for (const std::string_view part : split(repository.path, '/')) route += '/' + percent_encoded(part);
  return route;
}

}  // namespace banyan
