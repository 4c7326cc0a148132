#include "turn/guard/aside_store.h"

#include "checkpoint/packing.h"
#include "store/database.h"
#include "turn/guard/turn_history.h"

namespace banyan {
namespace {

constexpr std::uint64_t packed_session_format = 1;
constexpr Timestamp written_controls_kept_ms = Timestamp{30} * 24 * 60 * 60'000;

Columns aside_change_columns(AsideChange& change) {
  return {{"id", change.id},
          {"turn", change.turn},
          {"session", change.session, pack_session, unpack_session},
          {"in_place", change.in_place},
          {"created_at", change.created_at}};
}

Columns aside_file_columns(AsideFile& file) {
  return {{"path", file.path},
          {"is_config", file.is_config},
          {"was_staged", file.was_staged},
          {"without_change", file.without_change, pack_control_version, unpack_control_version},
          {"with_change", file.with_change, pack_control_version, unpack_control_version}};
}

}  // namespace

std::string pack_session(const SessionRecord& session) {
  Packer output(packed_session_format);
  output.text(session.id).text(session.workspace_id).text(session.direction_id).text(session.direction_name);
  output.number(session.scope.primary_index);
  for (const Root& root : session.scope.roots) {
    output.text(name_of(root.kind)).text(root.name).text(root.path.native()).number(root.writable ? 1 : 0);
    output.text(root.project_id).text(root.mainline_path.native());
  }
  return output.bytes();
}

SessionRecord unpack_session(std::string_view packed) {
  Unpacker input(packed, packed_session_format);
  SessionRecord session;
  for (std::string* text : {&session.id, &session.workspace_id, &session.direction_id, &session.direction_name}) {
    *text = input.text();
  }
  session.scope.primary_index = session.scope.active_index = input.number();
  while (!input.done()) {
    Root& root = session.scope.roots.emplace_back();
    root.kind = root_kind_named(input.text());
    root.name = input.text();
    root.path = root.spelling = input.text();
    root.writable = input.number() != 0;
    root.project_id = input.text();
    root.mainline_path = input.text();
  }
  return session;
}

void AsideStore::add(AsideChange change) {
  database_.transaction([&] {
    remove(change.id);
    for (AsideFile& file : change.files) {
      const std::vector<SqlValue> earlier{file.path, pack_control_version(file.without_change)};
      const std::string left =
          " FROM aside_files WHERE path = ? AND with_change = ? AND change IN (SELECT id FROM aside_changes WHERE "
          "in_place)";
      if (change.in_place) {
        for (const std::string& packed : database_.values("SELECT without_change" + left, earlier)) {
          file.without_change = unpack_control_version(packed);
        }
        database_.execute("DELETE" + left, earlier);
      }
      database_.execute("DELETE FROM aside_files WHERE path = ? AND with_change = ?",
                        {file.path, pack_control_version(file.with_change)});
    }
    std::erase_if(change.files, [](const AsideFile& file) { return file.without_change == file.with_change; });
    if (change.files.empty()) return;
    database_.write("INSERT INTO aside_changes", aside_change_columns, change);
    for (const AsideFile& file : change.files) {
      database_.write("INSERT INTO aside_files", aside_file_columns, file, {{"change", change.id}});
    }
  });
}

void AsideStore::remove(const std::string& id) { database_.execute("DELETE FROM aside_changes WHERE id = ?", {id}); }

std::vector<AsideChange> AsideStore::waiting() const {
  auto changes = database_.select(
      aside_change_columns,
      "aside_changes WHERE NOT EXISTS (SELECT 1 FROM turns t WHERE t.id = turn AND undone) ORDER BY rowid");
  for (AsideChange& change : changes) {
    change.files = database_.select(aside_file_columns, "aside_files WHERE change = ? ORDER BY path", {change.id});
  }
  return changes;
}

bool AsideStore::write(const fs::path& path, const ControlVersion& from, const ControlVersion& to) {
  const auto note = [&] {
    database_.execute("REPLACE INTO written_controls (path, version, written_at) VALUES (?, ?, ?)",
                      {path, pack_control_version(to), now()});
  };
  if (read_control(path) != from) return false;
  // Before, for a turn that ends meanwhile, and after, for one that begins.
  note();
  const bool written = replace_control(path, from, to);
  if (written) note();
  database_.execute("DELETE FROM written_controls WHERE written_at < ?", {now() - written_controls_kept_ms});
  return written;
}

std::map<fs::path, AsideStore::Written> AsideStore::written_since(Timestamp time) const {
  std::map<fs::path, Written> written;
  for (const Row& row :
       database_.query("SELECT path, version, written_at FROM written_controls WHERE written_at >= ?", {time})) {
    written[row.get("path")] = {unpack_control_version(row.get("version")), row.get<Timestamp>("written_at")};
  }
  return written;
}

void AsideStore::set_unread(std::string_view content, bool unread) {
  database_.execute(
      unread ? "INSERT OR IGNORE INTO unread_contents (id) VALUES (?)" : "DELETE FROM unread_contents WHERE id = ?",
      {id_of_lines(content)});
}

bool AsideStore::is_unread(std::string_view content) const {
  return !database_.query("SELECT 1 FROM unread_contents WHERE id = ?", {id_of_lines(content)}).empty();
}

}  // namespace banyan
