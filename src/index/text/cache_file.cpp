#include "index/text/cache_file.h"

#include <fcntl.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/time.h"
#include "os/handles.h"

namespace banyan {
namespace {

struct ArrayHeader {
  std::uint64_t size;
  ContentHash checksum;
};

Error damaged_cache() { return {ErrorKind::failed, "a cache file is damaged"}; }

}  // namespace

ContentHash hash_content(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

CacheWriter::CacheWriter(fs::path file)
    : file_(std::move(file)),
      draft_(private_directory(file_.parent_path()) / new_id('t')),
      output_(open_file(draft_, O_WRONLY | O_CREAT | O_EXCL)) {}

CacheWriter::~CacheWriter() {
  std::error_code already_renamed;
  fs::remove(draft_, already_renamed);
}

void CacheWriter::write_bytes(std::string_view bytes) {
  const ArrayHeader header{bytes.size(), hash_content(bytes)};
  write_all(output_.get(), {reinterpret_cast<const char*>(&header), sizeof header});
  write_all(output_.get(), bytes);
}

void CacheWriter::commit() {
  if (rename(draft_.c_str(), file_.c_str()) != 0) throw system_error("write " + file_.string());
}

CacheReader::CacheReader(const fs::path& file) : input_(open_file(file, O_RDONLY)), size_(status_of(input_).size) {
  set_modified(input_, now() * 1'000'000);
}

std::size_t CacheReader::next_size() {
  ArrayHeader header{};
  if (read_at(input_, offset_, {reinterpret_cast<char*>(&header), sizeof header}) != sizeof header)
    throw damaged_cache();
  offset_ += sizeof header;
  if (header.size > size_ - offset_) throw damaged_cache();
  expected_ = header.checksum;
  return header.size;
}

void CacheReader::read_bytes(std::span<char> bytes) {
  offset_ += read_at(input_, offset_, bytes);
  if (hash_content({bytes.data(), bytes.size()}) != expected_) throw damaged_cache();
}

void prune_cache(const fs::path& directory) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(directory, error)) {
    if (entry.last_write_time(error) < fs::file_time_type::clock::now() - std::chrono::days(30))
      fs::remove(entry, error);
  }
}

}  // namespace banyan
