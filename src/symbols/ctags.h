#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "sandbox/sandbox.h"
#include "symbols/symbol.h"

namespace banyan {

struct SourceText {
  std::string name;  // of the file, without its directory; it decides the language
  std::string content;
};

/// Universal Ctags, in the sandbox. It is handed contents on its input and never a path, so no file name can read as
/// an option, and what it parses is exactly what was hashed. It reads no option files.
class Ctags {
 public:
  struct Abilities;
  /// The builds that have been examined. The daemon has one.
  struct Known {
    std::mutex mutex;
    std::map<std::pair<fs::path, fs::file_time_type>, std::shared_ptr<const Abilities>> builds;
  };

  /// Throws, with the remedy, if it is missing or of another kind.
  Ctags(const SandboxPolicy& policy, Known& known);

  /// As in "Universal Ctags 5.9.0".
  const std::string& version() const;
  /// Differs between builds that may parse differently.
  std::uint64_t identity() const;

  /// Whether a file of this name is in a programming language. Prose and data formats are not.
  bool knows(const std::string& file_name) const;

  /// One result for each source; nothing for one on which Ctags crashes or hangs.
  std::vector<std::optional<std::vector<Symbol>>> parse(std::span<const SourceText> sources,
                                                        const std::stop_token& stop) const;

 private:
  ProcessResult run(const std::vector<std::string>& arguments, const RunOptions& options) const;
  std::shared_ptr<const Abilities> examine() const;

  ProcessRunner runner_;
  fs::path program_;
  std::shared_ptr<const Abilities> abilities_;
};

}  // namespace banyan
