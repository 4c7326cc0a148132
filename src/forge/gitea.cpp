#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <set>

#include "forge/forge.h"

namespace banyan {
namespace {

class Gitea : public Forge {
 public:
  using Forge::Forge;

  std::optional<PullRequest> find_open(const NewPull& wanted) override {
    for (const json::value& pull : open_pulls()) {
      const json::value& head = member(pull, "head");
      if (string_at(head, "ref") == wanted.branch &&
          boost::iequals(string_at(member(head, "repo"), "full_name"), wanted.source.path))
        return pull_of(pull);
    }
    return std::nullopt;
  }

  PullRequest create(const NewPull& wanted) override {
    const bool is_fork = wanted.source != api().repository();
    const json::object pull{{"title", (wanted.is_draft ? "WIP: " : "") + wanted.title},
                            {"body", wanted.body},
                            {"head", (is_fork ? wanted.source.owner() + ':' : "") + wanted.branch},
                            {"base", wanted.base}};
    return pull_of(api().send("POST", route() + "/pulls", pull));
  }

  PullRequest get(std::int64_t number) override {
    PullRequest pull = pull_of(api().get(pull_route(number)));
    if (pull.state != PullState::merged) return pull;
    // `head.sha` goes on following the branch, and only this ref stays at what was merged.
    const json::value refs = api().get(fmt::format("{}/git/refs/pull/{}/head", route(), number));
    const bool is_list = refs.is_array() && !refs.get_array().empty();
    pull.head_commit = string_at(member(is_list ? refs.get_array().front() : refs, "object"), "sha");
    return pull;
  }

  void set_body(std::int64_t number, const std::string& body) override {
    api().send("PATCH", pull_route(number), json::object{{"body", body}});
  }

  std::vector<ForgeCheck> checks(const PullRequest& pull) override {
    std::vector<ForgeCheck> found;
    const std::string path = fmt::format("{}/commits/{}/status", route(), percent_encoded(pull.head_commit));
    for (const json::value& status : api().list(path, "statuses"))
      found.push_back(check_of_status(status, string_at(status, "status")));
    return found;
  }

  PullReviews reviews(const PullRequest& pull) override {
    PullReviews found;
    std::map<std::string, ReviewThread> objections;
    // A thread is the comments on one line, from whichever reviews, and its first says whether it is resolved.
    std::map<std::int64_t, json::value> comments;
    for (const json::value& review : api().list(pull_route(pull.number) + "/reviews")) {
      const std::string state = string_at(review, "state");
      const std::int64_t id = integer_at(review, "id");
      const ThreadNote note = note_of(review);
      if (state == "APPROVED" || state == "REQUEST_CHANGES") {
        found.set_verdict(note.author,
                          bool_at(review, "dismissed") ? std::nullopt : std::optional(state == "APPROVED"));
        objections[note.author] = {fmt::format("r{}", id), "", 0, link_at(review, "html_url"), {note}};
      }
      if (state == "PENDING" || integer_at(review, "comments_count") == 0) continue;
      for (const json::value& comment : api().list(fmt::format("{}/reviews/{}/comments", pull_route(pull.number), id)))
        comments[integer_at(comment, "id")] = comment;
    }
    for (const std::string& reviewer : found.changes_requested_by) {
      if (!objections[reviewer].notes.front().text.empty()) found.threads.push_back(objections[reviewer]);
    }
    add_threads(comments, found.threads);
    return found;
  }

 private:
  std::string route() { return repository_route(api().repository()); }
  std::string pull_route(std::int64_t number) { return fmt::format("{}/pulls/{}", route(), number); }
  static ThreadNote note_of(const json::value& said) {
    return {string_at(member(said, "user"), "login"), string_at(said, "body")};
  }

  /// Gitea works off pushes in a queue, and has no pull requests for a repository until it has seen the first.
  json::array open_pulls() {
    constexpr int most_waits = 40;
    const std::string pulls = route() + "/pulls?state=open";
    try {
      return api().list(pulls);
    } catch (const Error& cause) {
      if (cause.kind() != ErrorKind::not_found) throw;
    }
    json::value repository = api().get(route());
    for (int waits = 0; waits < most_waits && bool_at(repository, "empty"); ++waits) {
      api().wait_for(fmt::format("for {} to take in the push", api().repository().site),
                     std::chrono::milliseconds(250));
      repository = api().get(route());
    }
    if (!bool_at(repository, "has_pull_requests"))
      throw Error(ErrorKind::refused, api().repository().path + " has pull requests switched off");
    return api().list(pulls);
  }

  /// `mergeable` is false for a draft too, and while a push is being checked.
  static PullRequest pull_of(const json::value& answer) {
    PullRequest pull = pull_in_githubs_form(answer);
    const bool lacks_base = string_at(answer, "merge_base") != string_at(member(answer, "base"), "sha");
    pull.conflicts = pull.conflicts && !pull.is_draft && lacks_base;
    return pull;
  }

  static void add_threads(const std::map<std::int64_t, json::value>& comments, std::vector<ReviewThread>& threads) {
    std::set<std::pair<std::string, std::int64_t>> resolved;
    for (const auto& [id, comment] : comments) {
      const std::pair place{string_at(comment, "path"),
                            std::max(integer_at(comment, "position"), integer_at(comment, "original_position"))};
      const auto thread = std::ranges::find_if(
          threads, [&](const ReviewThread& each) { return std::pair(each.path, each.line) == place; });
      if (thread != threads.end()) {
        thread->notes.push_back(note_of(comment));
      } else if (member(comment, "resolver").is_object()) {
        resolved.insert(place);
      } else if (!resolved.contains(place)) {
        threads.push_back(
            {std::to_string(id), place.first, place.second, link_at(comment, "html_url"), {note_of(comment)}});
      }
    }
  }
};

}  // namespace

std::unique_ptr<Forge> open_gitea(ForgeApi api) { return std::make_unique<Gitea>(std::move(api)); }

}  // namespace banyan
