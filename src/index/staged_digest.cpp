#include "index/staged_digest.h"

#include <xxhash.h>

#include "base/error.h"
#include "base/ids.h"
#include "git/index_file.h"
#include "git/state_fingerprint.h"

namespace banyan {
namespace {

std::string digest_of_index(const Repository& repository) try {
  std::uint64_t hash = 0;
  for (const IndexEntry& entry : read_index(repository)) {
    // Git calls a file modified if just its size is not the recorded one, as after a change of line ends.
    const std::array numbers{entry.flags, entry.mode, entry.status.back()};
    hash = XXH3_64bits_withSeed(entry.path.data(), entry.path.size(), hash);
    hash = XXH3_64bits_withSeed(entry.id.data(), entry.id.size(), hash);
    hash = XXH3_64bits_withSeed(numbers.data(), sizeof numbers, hash);
  }
  return std::to_string(hash);
} catch (const Error&) {
  return new_id('i');  // Git will say what is wrong with it.
}

}  // namespace

void StagedDigest::update(const Repository& repository) {
  const Timestamp looked_at = now();
  StateFingerprint index;
  index.add(repository.git_dir / "index");
  if (settled_ && index.text() == file_) return;
  digest_ = digest_of_index(repository);
  file_ = index.text();
  settled_ = index.held_since(looked_at);
}

}  // namespace banyan
