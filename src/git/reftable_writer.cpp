// The writing half of reftable.h, by git's technical/reftable document. Blocks are unpadded, and have no index.
#include <zlib.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "git/objects/id_hasher.h"
#include "git/reftable.h"

namespace banyan {
namespace {

std::string table_number(std::uint64_t value, unsigned size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

std::string table_varint(std::uint64_t value) {
  std::string bytes(1, static_cast<char>(value & 0x7FU));
  while ((value >>= 7U) != 0) bytes.insert(0, 1, static_cast<char>(0x80U | (--value & 0x7FU)));
  return bytes;
}

std::string table_text(std::string_view text) { return table_varint(text.size()).append(text); }

std::string table_id(std::string_view hex, std::size_t id_size) {
  std::string raw = raw_id(hex);
  raw.resize(id_size);
  return raw;
}

/// From `OLD NEW NAME <EMAIL> TIME ZONE\tMESSAGE`.
std::string table_log_entry(std::string_view line, std::size_t id_size) {
  const auto take_until = [&](char end) {
    const std::string_view taken = line.substr(0, line.find(end));
    line.remove_prefix(std::min(taken.size() + 1, line.size()));
    return taken;
  };
  std::string bytes = table_id(take_until(' '), id_size);
  bytes += table_id(take_until(' '), id_size);
  bytes += table_text(trim(take_until('<')));
  bytes += table_text(take_until('>'));
  take_until(' ');
  bytes += table_varint(leading_number(take_until(' ')));
  const std::string_view zone = take_until('\t');
  const std::int64_t offset = zone.empty() ? 0 : leading_number(zone.substr(1));
  bytes += table_number(zone.starts_with('-') ? -offset : offset, 2);
  // Git cannot merge tables if an entry does not fit in one of its blocks.
  return bytes + table_text(std::string(utf8_prefix(line, 2000)) + '\n');
}

class TableBlocks {
 public:
  explicit TableBlocks(std::string header) : bytes_(std::move(header)), counted_(bytes_.size()) {}

  void add(char type, const std::string& key, unsigned kind, const std::string& value) {
    constexpr std::size_t block_size = 1 << 16;
    constexpr std::size_t restart_interval = 16;
    if (type != type_ || records_.size() > block_size) flush();
    type_ = type;
    if (count_++ % restart_interval == 0) restarts_ += table_number(counted_ + 4 + records_.size(), 3);
    records_.append(table_varint(0)).append(table_varint((key.size() << 3U) | kind)).append(key).append(value);
  }

  /// Returns where the next block starts. The first one counts the file's header as its own.
  std::size_t flush() {
    if (records_.empty()) return bytes_.size() - counted_;
    std::string block = std::exchange(records_, "") + restarts_ + table_number(restarts_.size() / 3, 2);
    bytes_.append(1, type_).append(table_number(std::exchange(counted_, 0) + 4 + block.size(), 3));
    bytes_ += type_ == 'g' ? compressed(block) : block;
    restarts_.clear();
    count_ = 0;
    return bytes_.size();
  }

  const std::string& bytes() const { return bytes_; }

 private:
  static std::string compressed(const std::string& block) {
    uLongf size = compressBound(block.size());
    std::string stream(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(block.data()),
                 block.size()) != Z_OK) {
      throw std::bad_alloc();
    }
    return stream.substr(0, size);
  }

  std::string bytes_;
  std::size_t counted_;
  char type_ = 0;
  std::string records_;
  std::string restarts_;
  std::size_t count_ = 0;
};

}  // namespace

std::string log_in_reftable(const ReftableContents& stack, const std::string& name) {
  std::string text;
  if (const auto found = stack.logs.find(name); found != stack.logs.end()) {
    for (const auto& [update, line] : found->second) text.append(line).push_back('\n');
  }
  return text;
}

void set_log_in_reftable(ReftableContents& table, const ReftableContents& stack, const std::string& name,
                         std::string_view text) {
  if (const std::string old = log_in_reftable(stack, name); text.starts_with(old)) {
    text.remove_prefix(old.size());
  } else {
    for (const auto& [earlier, line] : stack.logs.at(name)) table.logs[name][earlier] = "";
  }
  std::uint64_t update = stack.last_update + 1;
  for (const std::string_view line : split(text, '\n')) {
    table.last_update = std::max(table.last_update, update);
    table.logs[name][update++] = line;
  }
}

std::string format_reftable(const ReftableContents& contents, std::uint64_t first_update, std::size_t id_size) {
  const bool long_ids = id_size == 32;
  const std::string header = "REFT" + table_number(long_ids ? 2 : 1, 1) + table_number(0, 3) +
                             table_number(first_update, 8) + table_number(contents.last_update, 8) +
                             (long_ids ? "s256" : "");
  TableBlocks blocks(header);
  const std::string update = table_varint(contents.last_update - first_update);
  for (const auto& [name, value] : contents.refs) {
    const std::string peeled = value_of(contents.peeled, value);
    if (value.empty()) {
      blocks.add('r', name, 0, update);
    } else if (value.starts_with("ref: ")) {
      blocks.add('r', name, 3, update + table_text(value.substr(5)));
    } else {
      blocks.add('r', name, peeled.empty() ? 1 : 2,
                 update + table_id(value, id_size) + table_id(peeled, peeled.empty() ? 0 : id_size));
    }
  }
  const std::size_t logs_start = blocks.flush();
  for (const auto& [name, lines] : contents.logs) {
    for (const auto& [number, line] : std::views::reverse(lines)) {
      blocks.add('g', name + '\0' + table_number(~number, 8), line.empty() ? 0 : 1,
                 line.empty() ? "" : table_log_entry(line, id_size));
    }
  }
  const bool has_logs = blocks.flush() != logs_start;
  const std::string footer =
      header + std::string(24, '\0') + table_number(has_logs ? logs_start : 0, 8) + table_number(0, 8);
  return blocks.bytes() + footer +
         table_number(crc32(0, reinterpret_cast<const Bytef*>(footer.data()), footer.size()), 4);
}

}  // namespace banyan
