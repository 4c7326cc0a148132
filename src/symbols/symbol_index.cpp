#include "symbols/symbol_index.h"

#include "symbols/root_symbols.h"

namespace banyan {

SymbolIndex::SymbolIndex(const Directories& directories, FileTables& tables)
    : directory_(directories.cache / "symbols"), tables_(tables) {}

SymbolIndex::~SymbolIndex() = default;

std::shared_ptr<RootSymbols> SymbolIndex::symbols_of(const Root& root, const Ctags& ctags) {
  const std::lock_guard lock(mutex_);
  if (!store_) store_ = std::make_unique<SymbolStore>(directory_);
  Entry& entry = roots_[{root.path, ctags.identity()}];
  if (!entry.symbols) entry.symbols = std::make_shared<RootSymbols>(root.path, *store_);
  entry.used_at = now();
  return entry.symbols;
}

void SymbolIndex::with_root(const SymbolContext& context, const Root& root,
                            const std::function<void(RootSymbols&)>& use) {
  const auto symbols = symbols_of(root, context.ctags);
  const auto lock = symbols->lock();
  const auto attempt = [&] {
    symbols->update(tables_.current(context.boundary, root), context.ctags);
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
  std::erase_if(roots_, [](const auto& item) {
    return item.second.symbols.use_count() == 1 && is_long_unused(item.second.used_at);
  });
}

}  // namespace banyan
