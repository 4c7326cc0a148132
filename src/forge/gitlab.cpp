#include <fmt/format.h>

#include "base/error.h"
#include "forge/forge.h"

namespace banyan {
namespace {

class GitLab : public Forge {
 public:
  using Forge::Forge;

  std::optional<PullRequest> find_open(const NewPull& wanted) override {
    const json::array pulls = api().list(
        fmt::format("{}/merge_requests?state=opened&source_branch={}", route(), percent_encoded(wanted.branch)));
    // Anyone's fork can have a branch of that name.
    const std::int64_t source = pulls.empty() ? 0 : id_of(wanted.source);
    for (const json::value& pull : pulls) {
      if (integer_at(pull, "source_project_id") == source) return pull_of(pull);
    }
    return std::nullopt;
  }

  PullRequest create(const NewPull& wanted) override {
    json::object pull{{"title", (wanted.is_draft ? "Draft: " : "") + wanted.title},
                      {"description", wanted.body},
                      {"source_branch", wanted.branch},
                      {"target_branch", wanted.base}};
    if (wanted.source != api().repository()) pull["target_project_id"] = id_of(api().repository());
    return pull_of(api().send("POST", route_of(wanted.source) + "/merge_requests", pull));
  }

  PullRequest get(std::int64_t number) override { return pull_of(api().get(pull_route(number))); }

  void set_body(std::int64_t number, const std::string& body) override {
    api().send("PUT", pull_route(number), json::object{{"description", body}});
  }

  std::vector<ForgeCheck> checks(const PullRequest& pull) override {
    const json::value answer = api().get(pull_route(pull.number));
    const json::value& pipeline = member(answer, "head_pipeline");
    if (!pipeline.is_object()) return {};
    // A fork's pipeline is the fork's.
    const std::string project = fmt::format("/projects/{}", integer_at(pipeline, "project_id"));
    std::vector<ForgeCheck> found;
    bool explains_pipeline = false;
    const CheckOutcome whole = outcome_of(pipeline);
    for (const json::value& job :
         api().list(fmt::format("{}/pipelines/{}/jobs", project, integer_at(pipeline, "id")))) {
      found.push_back({string_at(job, "name"), bool_at(job, "allow_failure") ? CheckOutcome::passed : outcome_of(job),
                       link_at(job, "web_url"), string_at(job, "failure_reason"),
                       fmt::format("{}/jobs/{}/trace", project, integer_at(job, "id"))});
      explains_pipeline |= found.back().outcome == whole;
    }
    // Child pipelines, outside statuses and a broken configuration have no job here.
    if (!explains_pipeline)
      found.push_back({"pipeline", whole, link_at(pipeline, "web_url"), string_at(pipeline, "yaml_errors")});
    return found;
  }

  PullReviews reviews(const PullRequest& pull) override {
    PullReviews found;
    const std::string path = pull_route(pull.number);
    const json::value approvals = api().get(path + "/approvals");
    for (const json::value& each : array_at(approvals, "approved_by")) found.set_verdict(name_in(each, "user"), true);
    for (const json::value& each : api().list(path + "/reviewers")) {
      if (string_at(each, "state") == "requested_changes") found.set_verdict(name_in(each, "user"), false);
    }
    for (const json::value& discussion : api().list(path + "/discussions")) {
      const json::array& notes = array_at(discussion, "notes");
      if (notes.empty() || !bool_at(notes.front(), "resolvable") || bool_at(notes.front(), "resolved")) continue;
      const json::value& position = member(notes.front(), "position");
      const std::int64_t id = integer_at(notes.front(), "id");
      const std::int64_t line = integer_at(position, "new_line");
      ReviewThread thread{std::to_string(id), string_at(position, "new_path"),
                          line != 0 ? line : integer_at(position, "old_line"), fmt::format("{}#note_{}", pull.url, id)};
      for (const json::value& note : notes) {
        if (!bool_at(note, "system")) thread.notes.push_back({name_in(note, "author"), string_at(note, "body")});
      }
      found.threads.push_back(std::move(thread));
    }
    return found;
  }

 private:
  static std::string route_of(const ForgeRepository& project) { return "/projects/" + percent_encoded(project.path); }
  std::string route() { return route_of(api().repository()); }
  std::string pull_route(std::int64_t number) { return fmt::format("{}/merge_requests/{}", route(), number); }
  std::int64_t id_of(const ForgeRepository& project) { return integer_at(api().get(route_of(project)), "id"); }
  static std::string name_in(const json::value& parent, std::string_view key) {
    return string_at(member(parent, key), "username");
  }

  static CheckOutcome outcome_of(const json::value& work) {
    const std::string status = string_at(work, "status");
    if (status == "failed" || status == "canceled") return CheckOutcome::failed;
    return status == "success" || status == "skipped" ? CheckOutcome::passed : CheckOutcome::pending;
  }

  static PullRequest pull_of(const json::value& answer) {
    PullRequest pull{integer_at(answer, "iid"), link_at(answer, "web_url"), string_at(answer, "title"),
                     string_at(answer, "description"), string_at(answer, "sha")};
    const std::string state = string_at(answer, "state");
    if (state == "merged") pull.state = PullState::merged;
    if (state == "closed") pull.state = PullState::closed;
    pull.is_draft = bool_at(answer, "draft");
    pull.conflicts = bool_at(answer, "has_conflicts");
    const std::string detail = string_at(answer, "detailed_merge_status");
    pull.is_blocked = !detail.empty() && detail != "mergeable";
    return pull;
  }
};

}  // namespace

std::unique_ptr<Forge> open_gitlab(ForgeApi api) { return std::make_unique<GitLab>(std::move(api)); }

}  // namespace banyan
