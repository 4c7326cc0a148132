#pragma once

#include <string>
#include <vector>

namespace banyan {

class Database;

/// Makes a prompt or an answer findable. The transcript holds an answer in pieces that may end within a word.
void index_chat_text(Database& database, const std::string& session, std::string_view text);

/// The sessions in whose title, prompts and answers all the words occur, in any case and as parts of words too.
std::vector<std::string> search_chats(Database& database, std::string_view words);

}  // namespace banyan
