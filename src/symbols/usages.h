#pragma once

#include "index/text/text_pattern.h"
#include "symbols/definitions.h"
#include "symbols/name_uses.h"

namespace banyan {

/// What finding uses needs from the layers around it.
struct UsageSources {
  /// The files of all roots that may hold a match, in search order.
  std::function<FileSet(const TextPattern&, Omissions&)> search;
  std::function<bool(const Root& user, const Root& definer)> can_depend;
  /// The name of the npm package that lies in a folder; else empty.
  std::function<std::string(const fs::path&)> package_in;
};

struct FileUses {
  const Root* root = nullptr;
  std::string path;
  bool is_test = false;
  bool unrelated = false;  // its root can depend on none that defines the name
  std::vector<NameUse> uses;
  std::map<std::uint32_t, std::string> texts;  // by line, if they were asked for
};

struct Usages {
  std::vector<FileUses> page;  // by root
  std::size_t total = 0;       // of lines
  std::size_t file_count = 0;
  std::size_t mentions = 0;    // the lines that hold the name only in a comment or a string, or are not code
  std::size_t bare_names = 0;  // the lines that cannot mean the method that was asked for
  std::vector<std::string> defining_roots;
  std::size_t unparsed = 0;
  Omissions omissions;
};

/// The lines of code that hold a name, or another that it is imported under. Qualifiers choose among definitions.
/// Pages are filled with code, then tests, then what lies in unrelated roots.
Usages find_usages(SymbolIndex& index, const SymbolContext& context, const UsageSources& sources,
                   const SymbolName& name, PageRange range, bool with_texts);

}  // namespace banyan
