#include "contents/object_id.h"

#include <fmt/format.h>

#include <charconv>
#include <memory>

#include "contents/object_hasher.h"
#include "git/binary_reader.h"
#include "os/handles.h"

namespace banyan {

ObjectHasher::ObjectHasher(std::uint64_t size) { add(fmt::format("blob {}{}", size, '\0')); }

ObjectId ObjectHasher::finish() { return ObjectId::from_raw(hasher_.finish()).value(); }

bool read_pieces(const Fd& file, std::uint64_t size, const std::function<void(std::string_view)>& sink) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(std::min<std::uint64_t>(size, piece_size));
  for (std::uint64_t offset = 0; offset < size; offset += piece_size) {
    const std::size_t wanted = std::min<std::uint64_t>(size - offset, piece_size);
    if (read_at(file, offset, {buffer.get(), wanted}) != wanted) return false;
    sink({buffer.get(), wanted});
  }
  return true;
}

ObjectId ObjectId::of(std::string_view content) {
  ObjectHasher hasher(content.size());
  hasher.add(content);
  return hasher.finish();
}

std::optional<ObjectId> ObjectId::of_file(const Fd& file, std::uint64_t size) {
  ObjectHasher hasher(size);
  if (!read_pieces(file, size, [&](std::string_view piece) { hasher.add(piece); })) return std::nullopt;
  return hasher.finish();
}

std::optional<ObjectId> ObjectId::from_hex(std::string_view text) {
  ObjectId id;
  if (text.size() != 2 * id.bytes.size()) return std::nullopt;
  for (std::size_t i = 0; i < id.bytes.size(); ++i) {
    const char* digits = &text[2 * i];
    if (std::from_chars(digits, digits + 2, id.bytes[i], 16).ptr != digits + 2) return std::nullopt;
  }
  return id;
}

std::optional<ObjectId> ObjectId::from_raw(std::string_view text) {
  ObjectId id;
  if (text.size() != id.bytes.size()) return std::nullopt;
  std::memcpy(id.bytes.data(), text.data(), text.size());
  return id;
}

std::string ObjectId::hex() const { return hex_of(raw()); }

}  // namespace banyan
