#pragma once

#include <memory>
#include <set>

#include "git/refs.h"
#include "git/view/side.h"

namespace banyan {

/// A change to one ref, to its log, or to both. An empty text deletes.
struct RefEdit {
  std::string name;
  std::optional<std::string> value;
  std::optional<std::string> log;
  std::string peeled;            // what an annotated tag leads to, if that is known
  std::int64_t modified_ns = 0;  // when it was made, which tells whose it is
};

/// The refs and reflogs of one git directory as they were when it was read, in whichever format it keeps them.
class RefStore {
 public:
  /// `files` are those of the git directory at `prefix`. Throws if a reftable is damaged, or was replaced meanwhile.
  static std::unique_ptr<RefStore> read(Side& side, const std::string& prefix, const Digests& files,
                                        std::size_t id_size);
  virtual ~RefStore() = default;

  /// As the lines of a log's file. Nothing if it has changed since.
  virtual std::optional<std::string> log(const std::string& name) const = 0;
  /// An edit that gives another store this one's value.
  virtual RefEdit edit_to_match(const std::string& name) const = 0;
  /// Returns the names that stay as they are, since git has their lock or has changed them meanwhile.
  virtual std::set<std::string> write(const std::vector<RefEdit>& edits) = 0;

  Refs refs;  // with HEAD. A broken one has `unknown_digest`
  Digests logs;
};

/// Whether a file of a git directory is read by `RefStore`.
bool holds_refs(std::string_view file);

/// The empty store that git needs to see, HEAD aside.
void create_ref_store(Side& side, const std::string& prefix, bool as_reftable);

}  // namespace banyan
