#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "index/node.h"

namespace banyan {

/// The files and links of a tree that are not ignored, in its order, packed together. A search looks at every one,
/// and following a pointer to each would take most of its time.
class FlatTree {
 public:
  struct File {
    const Node* node;
    mutable std::uint64_t text_key;  // the node's, as last seen; shared between threads through `atomic_ref`
    std::uint32_t name_offset;
    std::uint32_t name_size;
  };

  /// Files of one directory that follow each other.
  struct Run {
    std::string prefix;
    std::size_t first;
    std::size_t count;
  };

  explicit FlatTree(NodePtr top);

  const std::vector<Run>& runs() const { return runs_; }
  std::span<const File> files(const Run& run) const { return std::span(files_).subspan(run.first, run.count); }
  std::string_view name(const File& file) const { return {names_.data() + file.name_offset, file.name_size}; }

  /// Each with the prefix of the directory that it arose in.
  const std::vector<std::pair<std::string, Problem>>& problems() const { return problems_; }

 private:
  NodePtr top_;
  std::vector<Run> runs_;
  std::vector<File> files_;
  std::string names_;
  std::vector<std::pair<std::string, Problem>> problems_;
};

/// Made when it is first wanted, since many trees are never searched.
class LazyFlatTree {
 public:
  explicit LazyFlatTree(NodePtr top) : top_(std::move(top)) {}

  const FlatTree& get() const {
    std::call_once(made_, [&] { flat_ = std::make_unique<FlatTree>(top_); });
    return *flat_;
  }

 private:
  NodePtr top_;
  mutable std::once_flag made_;
  mutable std::unique_ptr<FlatTree> flat_;
};

}  // namespace banyan
