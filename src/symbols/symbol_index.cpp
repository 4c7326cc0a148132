#include "symbols/symbol_index.h"

#include "base/scope_exit.h"
#include "symbols/root_symbols.h"

namespace banyan {

SymbolIndex::SymbolIndex(const Directories& directories, FileTables& tables)
    : directory_(directories.cache / "symbols"), tables_(tables) {}

SymbolIndex::~SymbolIndex() = default;

SymbolIndex::Entry& SymbolIndex::lease(const Root& root, const Ctags& ctags) {
  const std::lock_guard lock(mutex_);
  if (!store_) store_ = std::make_unique<SymbolStore>(directory_);
  Entry& entry = roots_[{root.path, ctags.identity()}];
  if (!entry.symbols) entry.symbols = std::make_shared<RootSymbols>(root.path, *store_);
  entry.used_at = now();
  ++entry.leases;
  return entry;
}

void SymbolIndex::with_root(const SymbolContext& context, const Root& root,
                            const std::function<void(RootSymbols&)>& use) {
  Entry& entry = lease(root, context.ctags);
  const ScopeExit release([&] {
    const std::lock_guard releasing(mutex_);
    --entry.leases;
  });
  const auto symbols = entry.symbols;
  const auto lock = symbols->lock();
  const auto attempt = [&] {
    symbols->update(tables_.searched(context.boundary, root), context.ctags);
    use(*symbols);
  };
  try {
    attempt();
  } catch (const RecordLost&) {
    attempt();
  }
}

void SymbolIndex::release_idle() {
  const std::lock_guard lock(mutex_);
  std::erase_if(roots_,
                [](const auto& item) { return item.second.leases == 0 && is_long_unused(item.second.used_at); });
}

}  // namespace banyan
