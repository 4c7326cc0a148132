#include "git/objects/deflate.h"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace banyan {

std::string deflated(std::string_view bytes) {
  constexpr int fastest = 1;
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string stream(libdeflate_deflate_compress_bound(compressor.get(), bytes.size()), '\0');
  stream.resize(
      libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
  stream.shrink_to_fit();
  return stream;
}

std::optional<std::string> inflated(std::string_view stream, std::size_t size) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::string bytes(size, '\0');
  const auto result =
      libdeflate_deflate_decompress(decompressor.get(), stream.data(), stream.size(), bytes.data(), size, nullptr);
  if (result != LIBDEFLATE_SUCCESS) return std::nullopt;
  return bytes;
}

}  // namespace banyan
