#pragma once

#include <map>
#include <optional>

#include "agent/profile.h"
#include "base/time.h"

namespace banyan {

class Database;

/// What a chat needs of the user, the most urgent last.
BOOST_DEFINE_ENUM_CLASS(Attention, idle, working, unread, failed, waiting);

/// By the option's common name.
using ChosenOptions = std::map<std::string, std::string>;

/// What is stored of a chat and can change. It is the same for every client, and outlives the daemon.
class ChatDetails {
 public:
  ChatDetails(Database& database, std::string session) : database_(database), session_(std::move(session)) {}

  /// The user's, else the start of the first prompt. Empty if there is neither.
  std::string title() const;
  /// An empty title gives back the first prompt's.
  void rename(std::string_view title);

  /// The level that was chosen last.
  std::optional<Approval> approval() const;
  void set_approval(Approval approval);

  ChosenOptions options() const;
  void set_options(const ChosenOptions& options);

  /// How the last turn ended, as `unread` or `failed`, until the user has seen that. Else `idle`.
  Attention unseen() const;
  void set_unseen(Attention attention);

  /// When it was last prompted or finished a turn, else when it was created.
  Timestamp used_at() const;
  void note_use();

  /// The title and the options.
  void copy_to(const std::string& session) const;

 private:
  std::string column(std::string_view name) const;
  void set_column(std::string_view name, std::string_view value);

  Database& database_;
  std::string session_;
};

/// The chats of all workspaces whose last turn the user has not seen.
std::vector<std::string> unseen_chats(Database& database);

}  // namespace banyan
