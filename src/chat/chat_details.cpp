#include "chat/chat_details.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "chat/transcript.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::size_t chat_title_limit = 120;

}  // namespace

std::string ChatDetails::column(std::string_view name) const {
  return database_.value(fmt::format("SELECT {} FROM chat_details WHERE session = ?", name), {session_});
}

void ChatDetails::set_column(std::string_view name, std::string_view value) {
  if (column(name) == value) return;
  database_.execute(fmt::format("INSERT INTO chat_details (session, {0}) SELECT id, ?1 FROM sessions WHERE id = ?2 "
                                "ON CONFLICT DO UPDATE SET {0} = ?1",
                                name),
                    {value, session_});
}

std::string ChatDetails::title() const {
  if (std::string own = column("title"); !own.empty()) return own;
  const std::string prompt = Transcript(database_, session_).first_prompt();
  const std::string_view start = utf8_prefix(trim(prompt), chat_title_limit);
  return std::string(trim(start.substr(0, start.find('\n'))));
}

void ChatDetails::rename(std::string_view title) {
  title = trim(title);
  if (title.size() > 4 * chat_title_limit || title.find('\n') != std::string_view::npos || printable(title) != title) {
    throw Error(ErrorKind::usage, "a title is one short line of text", "Shorten it, and leave out control characters.");
  }
  set_column("title", title);
}

std::optional<Approval> ChatDetails::approval() const { return enum_named<Approval>(column("approval")); }

void ChatDetails::set_approval(Approval approval) { set_column("approval", word_of(approval)); }

ChosenOptions ChatDetails::options() const {
  ChosenOptions options;
  for (const Row& row : database_.query("SELECT name, value FROM chat_options WHERE session = ?", {session_}))
    options[row.get("name")] = row.get("value");
  return options;
}

void ChatDetails::set_options(const ChosenOptions& options) {
  if (options == this->options()) return;
  database_.transaction([&] {
    database_.execute("DELETE FROM chat_options WHERE session = ?", {session_});
    for (const auto& [name, value] : options)
      database_.execute("INSERT INTO chat_options (session, name, value) VALUES (?, ?, ?)", {session_, name, value});
  });
}

Attention ChatDetails::unseen() const { return enum_named<Attention>(column("unseen")).value_or(Attention::idle); }

void ChatDetails::set_unseen(Attention attention) {
  if (attention != unseen()) set_column("unseen", word_of(attention));
}

Timestamp ChatDetails::used_at() const {
  return database_.value<Timestamp>("SELECT active_at FROM sessions WHERE id = ?", {session_});
}

void ChatDetails::note_use() { database_.execute("UPDATE sessions SET active_at = ? WHERE id = ?", {now(), session_}); }

void ChatDetails::copy_to(const std::string& session) const {
  ChatDetails copy(database_, session);
  copy.set_column("title", column("title"));
  copy.set_options(options());
}

std::vector<std::string> unseen_chats(Database& database) {
  return database.values("SELECT session FROM chat_details WHERE unseen != 'idle'");
}

}  // namespace banyan
