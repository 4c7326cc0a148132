#pragma once

#include "base/time.h"
#include "index/node.h"
#include "symbols/ctags.h"
#include "symbols/store.h"

namespace banyan {

struct ParseJob {
  enum class Outcome { not_reached, lacks_word, done };

  std::string path;
  NodePtr node;

  Outcome outcome = Outcome::not_reached;
  ContentKey key = 0;  // 0 if there was nothing to parse
  std::vector<NameKey> names;
  std::string problem;
};

struct ParseOptions {
  std::string word;  // if there is one, only files that hold it are parsed
  Timestamp deadline = 0;
  bool in_background = false;  // then it takes one core
  std::stop_token stop;
};

/// Finds each file's record in the store by its content, or has Ctags make it.
void parse_files(const fs::path& root, std::span<ParseJob> jobs, const Ctags& ctags, SymbolStore& store,
                 const ParseOptions& options);

}  // namespace banyan
