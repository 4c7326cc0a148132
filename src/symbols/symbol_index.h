#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>

#include "base/time.h"
#include "scope/location.h"
#include "symbols/ctags.h"

namespace banyan {

class FileTables;
class RootSymbols;
class SymbolStore;

/// Who asks about symbols, and for how long they will wait.
struct SymbolContext {
  const Boundary& boundary;
  const Ctags& ctags;
  Timestamp deadline = 0;  // for parsing; what it leaves is stated
  std::stop_token stop;
};

/// The daemon's symbols, for each root in use.
class SymbolIndex {
 public:
  SymbolIndex(const Directories& directories, FileTables& tables);
  ~SymbolIndex();

  Ctags ctags(const SandboxPolicy& policy) { return {policy, builds_}; }

  /// Calls `use` with the root's symbols, locked, having dropped all that any finished write made stale. Calls it
  /// a second time if the cache turns out to be damaged.
  void with_root(const SymbolContext& context, const Root& root, const std::function<void(RootSymbols&)>& use);

  /// Drops the roots that nobody has asked about in half an hour.
  void release_idle();

 private:
  struct Entry {
    std::shared_ptr<RootSymbols> symbols;
    int leases = 0;
    Timestamp used_at = 0;
  };

  Entry& lease(const Root& root, const Ctags& ctags);

  const fs::path directory_;
  FileTables& tables_;
  Ctags::Known builds_;
  std::mutex mutex_;
  std::unique_ptr<SymbolStore> store_;
  std::map<std::pair<fs::path, std::uint64_t>, Entry> roots_;  // by directory and build of Ctags
};

}  // namespace banyan
