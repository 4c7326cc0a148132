#pragma once

#include <optional>

#include "session/record.h"
#include "turn/guard/control.h"

namespace banyan {

class Database;

struct AsideFile {
  fs::path path;
  bool is_config = false;   // git's
  bool was_staged = false;  // so the index follows the file
  ControlVersion without_change;
  ControlVersion with_change;
};

/// A turn's change to controls, which waits for the user's answer.
struct AsideChange {
  std::string id;
  std::int64_t turn = 0;
  SessionRecord session;
  bool in_place = false;  // it was not taken out of the files, since it may be the user's own
  Timestamp created_at = 0;
  std::vector<AsideFile> files;
};

/// Enough of it to reach its files, since a change may outlive its session.
std::string pack_session(const SessionRecord& session);
SessionRecord unpack_session(std::string_view packed);

class AsideStore {
 public:
  explicit AsideStore(Database& database) : database_(database) {}

  /// It replaces what waits with the same content, and continues what was left in place.
  void add(AsideChange change);
  void remove(const std::string& id);
  /// The oldest first, without those of turns that are undone.
  std::vector<AsideChange> waiting() const;

  /// `replace_control`, in a way that no running turn takes for its own change.
  bool write(const fs::path& path, const ControlVersion& from, const ControlVersion& to);
  struct Written {
    ControlVersion version;
    Timestamp time = 0;
  };
  std::map<fs::path, Written> written_since(Timestamp time) const;

  /// A content that a turn has committed stays the agent's, whoever checks it out later, until the user has accepted
  /// it.
  void set_unread(std::string_view content, bool unread);
  bool is_unread(std::string_view content) const;

 private:
  Database& database_;
};

}  // namespace banyan
