#pragma once

#include "api/request.h"

namespace banyan {

/// For a person's list that grows with use.
struct ListPaging {
  BANYAN_OPTION(std::optional<std::int64_t>, limit, "How many; 50 by default, and all with 0 or --json");
  BANYAN_OPTION(std::int64_t, offset, "How many to pass over");

  struct Part {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  /// What is wanted of so many. Gives notice of what follows it.
  Part part_of(std::size_t total, Request& request) const;

  template <class T>
  std::vector<T> page_of(std::vector<T> all, Request& request) const {
    const Part part = part_of(all.size(), request);
    const auto first = std::make_move_iterator(all.begin()) + part.first;
    return {first, first + part.count};
  }

  /// For a list with the oldest first, whose first page is its end.
  template <class T>
  std::vector<T> page_from_end(std::vector<T> all, Request& request) const {
    const Part part = part_of(all.size(), request);
    const auto end = std::make_move_iterator(all.end()) - part.first;
    return {end - part.count, end};
  }
};
BOOST_DESCRIBE_STRUCT(ListPaging, (), (limit, offset));

}  // namespace banyan
