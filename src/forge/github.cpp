#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "forge/forge.h"

namespace banyan {
namespace {

constexpr const char* threads_query = R"(query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    nodes { isResolved comments(first: 1) { nodes { id } } }
    pageInfo { hasNextPage endCursor } } } } })";

class GitHub : public Forge {
 public:
  using Forge::Forge;

  std::optional<PullRequest> find_open(const NewPull& wanted) override {
    const json::array pulls =
        api().list(fmt::format("{}/pulls?state=open&head={}", route(), percent_encoded(head_of(wanted))));
    return pulls.empty() ? std::nullopt : std::optional(pull_in_githubs_form(pulls.front()));
  }

  PullRequest create(const NewPull& wanted) override {
    const json::object pull{{"title", wanted.title},
                            {"body", wanted.body},
                            {"head", head_of(wanted)},
                            {"base", wanted.base},
                            {"draft", wanted.is_draft}};
    return pull_in_githubs_form(api().send("POST", route() + "/pulls", pull));
  }

  PullRequest get(std::int64_t number) override {
    const json::value answer = api().get(pull_route(number));
    PullRequest pull = pull_in_githubs_form(answer);
    const std::string state = string_at(answer, "mergeable_state");
    pull.is_blocked = state == "blocked" || state == "behind";
    return pull;
  }

  void set_body(std::int64_t number, const std::string& body) override {
    api().send("PATCH", pull_route(number), json::object{{"body", body}});
  }

  std::vector<ForgeCheck> checks(const PullRequest& pull) override {
    const std::string commit = fmt::format("{}/commits/{}", route(), percent_encoded(pull.head_commit));
    std::vector<ForgeCheck> found;
    for (const json::value& run : api().list(commit + "/check-runs", "check_runs")) found.push_back(check_of_run(run));
    for (const json::value& status : api().list(commit + "/status", "statuses"))
      found.push_back(check_of_status(status, string_at(status, "state")));
    return found;
  }

  PullReviews reviews(const PullRequest& pull) override {
    PullReviews found;
    std::map<std::string, ReviewThread> objections;
    for (const json::value& review : api().list(pull_route(pull.number) + "/reviews")) {
      const std::string state = string_at(review, "state");
      if (state == "COMMENTED" || state == "PENDING") continue;
      const ThreadNote note = note_of(review);
      found.set_verdict(note.author, state == "DISMISSED" ? std::nullopt : std::optional(state == "APPROVED"));
      objections[note.author] = {
          fmt::format("r{}", integer_at(review, "id")), "", 0, link_at(review, "html_url"), {note}};
    }
    for (const std::string& reviewer : found.changes_requested_by) {
      if (!objections[reviewer].notes.front().text.empty()) found.threads.push_back(objections[reviewer]);
    }
    add_threads(pull.number, found.threads);
    return found;
  }

 private:
  std::string route() { return repository_route(api().repository()); }
  std::string pull_route(std::int64_t number) { return fmt::format("{}/pulls/{}", route(), number); }
  static std::string head_of(const NewPull& pull) { return pull.source.owner() + ':' + pull.branch; }
  static ThreadNote note_of(const json::value& said) {
    return {string_at(member(said, "user"), "login"), string_at(said, "body")};
  }

  ForgeCheck check_of_run(const json::value& run) {
    const json::value& output = member(run, "output");
    ForgeCheck check{string_at(run, "name"), CheckOutcome::pending, link_at(run, "html_url"),
                     std::string(trim(string_at(output, "title") + '\n' + string_at(output, "summary")))};
    if (string_at(run, "status") == "completed") {
      const std::string end = string_at(run, "conclusion");
      check.outcome =
          end == "success" || end == "neutral" || end == "skipped" ? CheckOutcome::passed : CheckOutcome::failed;
    }
    if (string_at(member(run, "app"), "slug") == "github-actions")
      check.log_path = fmt::format("{}/actions/jobs/{}/logs", route(), integer_at(run, "id"));
    return check;
  }

  void add_threads(std::int64_t number, std::vector<ReviewThread>& threads) {
    const json::array comments = api().list(pull_route(number) + "/comments");
    if (comments.empty()) return;
    const std::set<std::string> resolved = resolved_first_comments(number);
    for (const json::value& comment : comments) {
      if (const std::int64_t first = integer_at(comment, "in_reply_to_id"); first != 0) {
        const auto thread = std::ranges::find(threads, std::to_string(first), &ReviewThread::key);
        if (thread != threads.end()) thread->notes.push_back(note_of(comment));
      } else if (!resolved.contains(string_at(comment, "node_id"))) {
        const std::int64_t line = integer_at(comment, "line");
        threads.push_back({std::to_string(integer_at(comment, "id")),
                           string_at(comment, "path"),
                           line != 0 ? line : integer_at(comment, "original_line"),
                           link_at(comment, "html_url"),
                           {note_of(comment)}});
      }
    }
  }

  /// Only GraphQL tells whether a thread is resolved.
  std::set<std::string> resolved_first_comments(std::int64_t number) {
    const ForgeRepository& repository = api().repository();
    json::object variables{{"owner", repository.owner()},
                           {"name", repository.path.substr(repository.path.find('/') + 1)},
                           {"number", number}};
    std::set<std::string> resolved;
    for (int page = 0; page < 100; ++page) {
      const json::value answer =
          api().send("POST", "/graphql", json::object{{"query", threads_query}, {"variables", variables}});
      if (const json::array& errors = array_at(answer, "errors"); !errors.empty())
        throw Error(ErrorKind::failed,
                    printable(repository.site + " answered: " + string_at(errors.front(), "message")));
      const json::value& threads =
          member(member(member(member(answer, "data"), "repository"), "pullRequest"), "reviewThreads");
      for (const json::value& thread : array_at(threads, "nodes")) {
        const json::array& first = array_at(member(thread, "comments"), "nodes");
        if (bool_at(thread, "isResolved") && !first.empty()) resolved.insert(string_at(first.front(), "id"));
      }
      if (!bool_at(member(threads, "pageInfo"), "hasNextPage")) break;
      variables["after"] = string_at(member(threads, "pageInfo"), "endCursor");
    }
    return resolved;
  }
};

}  // namespace

std::unique_ptr<Forge> open_github(ForgeApi api) { return std::make_unique<GitHub>(std::move(api)); }

}  // namespace banyan
