#include "index/flat_tree.h"

namespace banyan {

FlatTree::FlatTree(NodePtr top) : top_(std::move(top)) {
  for (const Problem& problem : top_->listing->problems) problems_.emplace_back("", problem);
  std::string start;
  for_each_entry(*top_, start, [&](const std::string& prefix, const NodePtr& node) {
    if (node->listing) {
      for (const Problem& problem : node->listing->problems) problems_.emplace_back(prefix + node->name + '/', problem);
      return true;
    }
    if (runs_.empty() || runs_.back().prefix != prefix) runs_.push_back({prefix, files_.size(), 0});
    ++runs_.back().count;
    files_.push_back({node.get(), node->text_key, static_cast<std::uint32_t>(names_.size()),
                      static_cast<std::uint32_t>(node->name.size())});
    names_ += node->name;
    return true;
  });
  files_.shrink_to_fit();
}

}  // namespace banyan
