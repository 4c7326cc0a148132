#pragma once

#include <string>
#include <vector>

#include "base/json_of.h"
#include "base/time.h"
#include "os/files.h"

namespace banyan {

/// Lets an open tab go on with the next daemon. Anyone can take the port in between, and a page that they serve can
/// read the browser's storage. So a key, which is stored there, never outlives its daemon, and a tab holds its pass in
/// memory and never sends it. The daemon proves that it knows the secret, and both sides derive a key for this run from
/// it.
struct PagePass {
  std::string id;
  std::string secret;
  int port = 0;
  Timestamp granted_at = 0;  // by `banyan ui`

  /// `run` is a random word of the daemon's. With the port in it, a proof cannot be fetched from another port.
  std::string proof(std::string_view run, std::string_view challenge) const;
  std::string key(std::string_view run) const;
};
BOOST_DESCRIBE_STRUCT(PagePass, (), (id, secret, port, granted_at));

/// Those that have not expired; none if the file cannot be read.
std::vector<PagePass> read_page_passes(const fs::path& file);
void write_page_passes(const fs::path& file, const std::vector<PagePass>& passes);

}  // namespace banyan
