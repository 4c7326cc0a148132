#include "symbols/store.h"

#include <fcntl.h>
#include <xxhash.h>

#include <array>
#include <bit>

#include "os/handles.h"

namespace banyan {
namespace {

// Raise it too when parsing would yield other records.
constexpr std::string_view symbol_store_version = "banyan symbols 2\n";
constexpr std::uint64_t largest_symbol_store = 2ULL << 30;

struct RecordHeader {
  ContentKey key;
  std::uint64_t size;
  std::uint64_t checksum;
};
using RecordHeaderBytes = std::array<char, sizeof(RecordHeader)>;

std::uint64_t record_checksum(ContentKey key, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), key);
}

}  // namespace

SymbolStore::SymbolStore(const fs::path& directory) {
  const fs::path path = private_directory(directory) / "records";
  file_ = open_file(path, O_RDWR | O_CREAT | O_APPEND);
  const std::uint64_t end = read_extents();
  fs::resize_file(path, end);
  if (end == 0) write_all(file_.get(), symbol_store_version);
}

std::uint64_t SymbolStore::read_extents() {
  const std::uint64_t size = status_of(file_).size;
  std::string version(symbol_store_version.size(), '\0');
  read_at(file_, 0, version);
  if (version != symbol_store_version || size > largest_symbol_store) return 0;

  std::uint64_t end = version.size();
  for (RecordHeaderBytes bytes{}; read_at(file_, end, bytes) == bytes.size();) {
    const auto header = std::bit_cast<RecordHeader>(bytes);
    const std::uint64_t start = end + bytes.size();
    if (header.size == 0 || header.size > size - start) break;
    extents_[header.key] = {start, header.size, header.checksum};
    end = start + header.size;
  }
  return end;
}

std::optional<SymbolRecord> SymbolStore::load(ContentKey key) const {
  Extent extent;
  {
    const std::lock_guard lock(mutex_);
    const auto found = extents_.find(key);
    if (found == extents_.end()) return std::nullopt;
    extent = found->second;
  }
  std::string bytes(extent.size, '\0');
  read_at(file_, extent.offset, bytes);
  if (record_checksum(key, bytes) != extent.checksum) return std::nullopt;
  return SymbolRecord(std::move(bytes));
}

void SymbolStore::save(ContentKey key, const SymbolRecord& record) {
  const RecordHeader header{key, record.bytes().size(), record_checksum(key, record.bytes())};
  const auto bytes = std::bit_cast<RecordHeaderBytes>(header);
  const std::lock_guard lock(mutex_);
  const std::uint64_t start = status_of(file_).size + bytes.size();
  write_all(file_.get(), std::string(bytes.data(), bytes.size()) + record.bytes());
  extents_[key] = {start, header.size, header.checksum};
}

}  // namespace banyan
