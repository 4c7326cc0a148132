#include "chat/chat_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "governance/stored_text.h"
#include "store/database.h"
#include "store/word_search.h"

namespace banyan {

void index_chat_text(Database& database, const std::string& session, std::string_view text) {
  // Every other session waits for the store meanwhile.
  constexpr std::size_t indexed_bytes = 100'000;
  if (trim(text).empty()) return;
  database.transaction([&] {
    database.execute("INSERT INTO chat_texts (session) VALUES (?)", {session});
    database.execute("INSERT INTO chat_words (rowid, text) VALUES (last_insert_rowid(), ?)",
                     {utf8_prefix(text, indexed_bytes)});
  });
}

std::vector<std::string> search_chats(Database& database, std::string_view words) {
  std::optional<std::vector<std::string>> found;
  for (const std::string& word : query_words(storable_text("the search", words, 500))) {
    const bool indexed = is_indexed_word(word);
    auto sessions = database.values(
        fmt::format("SELECT session FROM chat_details WHERE instr(lower(title), lower(?)) UNION "
                    "SELECT session FROM chat_texts WHERE seq IN (SELECT rowid FROM chat_words WHERE {}) ORDER BY 1",
                    indexed ? "chat_words MATCH ?" : "instr(lower(text), lower(?))"),
        {word, indexed ? fts_phrase(word) : word});
    if (found) std::erase_if(sessions, [&](const std::string& id) { return !std::ranges::binary_search(*found, id); });
    found = std::move(sessions);
  }
  return found.value_or(std::vector<std::string>());
}

}  // namespace banyan
