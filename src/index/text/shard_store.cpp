#include "index/text/shard_store.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/ids.h"

namespace banyan {

fs::path ShardStore::file_of(std::uint64_t name) const { return directory_ / fmt::format("{:016x}.shard", name); }

std::vector<ShardStore::Slot> ShardStore::slots() const {
  const std::lock_guard lock(mutex_);
  return slots_;
}

std::size_t ShardStore::memory() const {
  std::size_t bytes = 0;
  for (const Slot& slot : slots()) bytes += slot.shard ? slot.shard->memory() : 0;
  return bytes;
}

std::string ShardStore::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

std::uint64_t ShardStore::key_of(const ContentHash& hash) const {
  const std::lock_guard lock(mutex_);
  const auto found = keys_.find(hash.low);
  if (found == keys_.end()) return TextKey::pending;
  const std::uint64_t key = found->second;
  return slots_[TextKey::slot(key)].shard->contents()[TextKey::content(key)].hash == hash ? key : TextKey::pending;
}

std::size_t ShardStore::publish(std::uint64_t name, Shard shard) {
  const std::lock_guard lock(mutex_);
  const std::size_t slot = slots_.size();
  std::uint32_t number = 0;
  for (const auto& content : shard.contents()) keys_[content.hash.low] = TextKey::of(slot, number++);
  slots_.push_back({name, std::make_shared<const Shard>(std::move(shard))});
  return slot;
}

std::size_t ShardStore::add(Shard shard) {
  const std::uint64_t name = hash_content(new_id('s') + new_id('s')).low;
  std::string failure;
  try {
    shard.save(file_of(name));
  } catch (const Error& error) {
    failure = error.what();
  }
  const std::size_t slot = publish(name, std::move(shard));
  const std::lock_guard lock(mutex_);
  failure_ = failure;
  return slot;
}

std::optional<std::size_t> ShardStore::load(std::uint64_t name) {
  const auto present = slots();
  for (std::size_t slot = 0; slot < present.size(); ++slot) {
    if (present[slot].name == name && present[slot].shard) return slot;
  }
  try {
    return publish(name, Shard::load(file_of(name)));
  } catch (const Error&) {
    std::error_code missing;
    fs::remove(file_of(name), missing);
    return std::nullopt;
  }
}

void ShardStore::drop(std::size_t slot, bool delete_file) {
  const std::lock_guard lock(mutex_);
  for (const auto& content : slots_[slot].shard->contents()) {
    const auto found = keys_.find(content.hash.low);
    if (found != keys_.end() && TextKey::slot(found->second) == slot) keys_.erase(found);
  }
  slots_[slot].shard = nullptr;
  std::error_code missing;
  if (delete_file) fs::remove(file_of(slots_[slot].name), missing);
}

}  // namespace banyan
