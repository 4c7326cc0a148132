#pragma once

#include <memory>

#include "forge/forge_api.h"

// Whatever a forge says is other people's text.
namespace banyan {

enum class PullState : std::uint8_t { open, merged, closed };

struct PullRequest {
  std::int64_t number = 0;
  std::string url;
  std::string title;
  std::string body;
  std::string head_commit;
  PullState state = PullState::open;
  bool is_draft = false;
  bool conflicts = false;
  bool is_blocked = false;  // by a rule of the forge's, such as a review that is still wanted
};

struct NewPull {
  ForgeRepository source;  // another than the target if it is a fork
  std::string branch;
  std::string base;
  std::string title;
  std::string body;
  bool is_draft = false;
};

BOOST_DEFINE_ENUM_CLASS(CheckOutcome, passed, pending, failed);

struct ForgeCheck {
  std::string name;
  CheckOutcome outcome{};
  std::string url;
  std::string summary;
  std::string log_path;  // in the API; empty if it has no log
};
BOOST_DESCRIBE_STRUCT(ForgeCheck, (), (name, outcome, url, summary));

struct ThreadNote {
  std::string author;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ThreadNote, (), (author, text));

/// One that is not resolved.
struct ReviewThread {
  std::string key;   // unique in its pull request
  std::string path;  // empty for a remark on the whole
  std::int64_t line = 0;
  std::string url;
  std::vector<ThreadNote> notes;
};
BOOST_DESCRIBE_STRUCT(ReviewThread, (), (path, line, url, notes));

struct PullReviews {
  std::vector<std::string> approved_by;
  std::vector<std::string> changes_requested_by;
  std::vector<ReviewThread> threads;

  /// A reviewer's later verdict replaces the earlier.
  void set_verdict(const std::string& reviewer, std::optional<bool> approves);
};

/// One repository on a forge.
class Forge {
 public:
  explicit Forge(ForgeApi api) : api_(std::move(api)) {}
  virtual ~Forge() = default;

  virtual std::optional<PullRequest> find_open(const NewPull& wanted) = 0;
  virtual PullRequest create(const NewPull& wanted) = 0;
  virtual PullRequest get(std::int64_t number) = 0;
  virtual void set_body(std::int64_t number, const std::string& body) = 0;
  virtual std::vector<ForgeCheck> checks(const PullRequest& pull) = 0;
  virtual PullReviews reviews(const PullRequest& pull) = 0;

  std::string log_of(const ForgeCheck& check) { return check.log_path.empty() ? "" : api_.text(check.log_path); }

 protected:
  ForgeApi& api() { return api_; }

 private:
  ForgeApi api_;
};

std::unique_ptr<Forge> open_forge(ForgeApi api);

// For the forges themselves.
std::unique_ptr<Forge> open_github(ForgeApi api);
std::unique_ptr<Forge> open_gitlab(ForgeApi api);
std::unique_ptr<Forge> open_gitea(ForgeApi api);
/// GitHub and Gitea agree on these.
PullRequest pull_in_githubs_form(const json::value& pull);
ForgeCheck check_of_status(const json::value& status, const std::string& state);
std::string repository_route(const ForgeRepository& repository);
/// Empty unless it is a web address, since a page links to it.
std::string link_at(const json::value& parent, std::string_view key);

}  // namespace banyan
