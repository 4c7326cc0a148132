#include "git/reftable.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "git/binary_reader.h"

namespace banyan {
namespace {

constexpr std::size_t block_header_size = 4;

/// Lays one table after another over what the earlier ones said.
class ReftableStack {
 public:
  void add(std::string_view table) {
    BinaryReader input(table, "reftable");
    if (input.take(4) != "REFT") throw input.damaged();
    const bool names_hash = input.big_endian(1) == 2;
    input.take(11);
    found_.last_update = std::max(found_.last_update, input.big_endian(8));
    id_size_ = names_hash && input.take(4) == "s256" ? 32 : 20;
    const std::size_t header_size = table.size() - input.rest().size();
    const std::size_t footer_size = header_size + 44;
    // The first block's length counts the file's header too.
    for (std::size_t counted = header_size; input.rest().size() > footer_size; counted = 0) {
      const char type = input.take(1)[0];
      const std::uint64_t length = input.big_endian(3);
      if (length < counted + block_header_size) throw input.damaged();
      const std::size_t size = length - counted - block_header_size;
      const std::string block = type == 'g' ? take_inflated(input, size) : std::string(input.take(size));
      if (type == 'r' || type == 'g') add_records(block, type == 'g');
      input.take(input.rest().find_first_not_of('\0'));
    }
  }

  ReftableContents contents() && {
    if (const auto stash = found_.logs.find("refs/stash"); stash != found_.logs.end()) {
      for (const auto& [update, line] : stash->second) found_.stash_log.push_back(line);
    }
    return std::move(found_);
  }

 private:
  static std::string take_inflated(BinaryReader& input, std::size_t size) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    std::string block(size, '\0');
    std::size_t used = 0;
    if (libdeflate_zlib_decompress_ex(decompressor.get(), input.rest().data(), input.rest().size(), block.data(), size,
                                      &used, nullptr) != LIBDEFLATE_SUCCESS) {
      throw input.damaged();
    }
    input.take(used);
    return block;
  }

  void add_records(std::string_view block, bool of_logs) {
    BinaryReader end(block, "reftable");
    end.take(block.size() - 2);
    const std::size_t restarts_size = 2 + (3 * end.big_endian(2));
    BinaryReader input(BinaryReader(block, "reftable").take(block.size() - restarts_size), "reftable");
    std::string key;
    while (!input.rest().empty()) {
      const std::uint64_t shared = input.varint();
      const std::uint64_t suffix_and_type = input.varint();
      if (shared > key.size()) throw input.damaged();
      key.resize(shared);
      key += input.take(suffix_and_type >> 3U);
      of_logs ? add_log(input, key, suffix_and_type & 7U) : add_ref(input, key, suffix_and_type & 7U);
    }
  }

  void add_ref(BinaryReader& input, const std::string& name, std::uint64_t type) {
    enum : std::uint8_t { deletion, plain, peeled, symbolic };
    input.varint();
    if (type == deletion) {
      found_.refs.erase(name);
    } else if (type == symbolic) {
      found_.refs[name] = "ref: " + std::string(input.take(input.varint()));
    } else {
      found_.refs[name] = hex_of(input.take(id_size_));
      if (type == peeled) found_.peeled[found_.refs[name]] = hex_of(input.take(id_size_));
    }
  }

  void add_log(BinaryReader& input, const std::string& key, std::uint64_t type) {
    BinaryReader parts(key, "reftable");
    auto& log = found_.logs[std::string(parts.take(key.find('\0')))];
    parts.take(1);
    // The keys put the newest first.
    const std::uint64_t update = ~parts.big_endian(8);
    if (type == 0) {
      log.erase(update);
      return;
    }
    const std::string old_id = hex_of(input.take(id_size_));
    const std::string new_id = hex_of(input.take(id_size_));
    const std::string_view name = input.take(input.varint());
    const std::string_view email = input.take(input.varint());
    const std::uint64_t time = input.varint();
    const auto zone = static_cast<std::int16_t>(input.big_endian(2));
    const std::string_view message = trim(input.take(input.varint()));
    // Such an entry only says that there is a log.
    if (old_id == new_id && old_id.find_first_not_of('0') == std::string::npos) return;
    log[update] = fmt::format("{} {} {} <{}> {} {:+05}\t{}", old_id, new_id, name, email, time, zone, message);
  }

  std::size_t id_size_ = 0;
  ReftableContents found_;
};

}  // namespace

ReftableContents parse_reftables(const std::vector<std::string>& tables) {
  ReftableStack stack;
  for (const std::string& table : tables) stack.add(table);
  return std::move(stack).contents();
}

}  // namespace banyan
