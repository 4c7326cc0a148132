#pragma once

#include <string>
#include <string_view>
#include <vector>

// The store's full-text indexes are of trigrams, so that part of an identifier, and text without spaces, can be found.
namespace banyan {

std::vector<std::string> query_words(std::string_view query);

bool is_indexed_word(std::string_view word);

/// In quotes nothing is query syntax.
std::string fts_phrase(std::string_view word);

}  // namespace banyan
