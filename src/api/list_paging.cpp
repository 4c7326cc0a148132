#include "api/list_paging.h"

#include <fmt/format.h>

namespace banyan {

ListPaging::Part ListPaging::part_of(std::size_t total, Request& request) const {
  const std::size_t wanted = limit.value_or(request.options().json ? 0 : 50);
  const std::size_t first = std::min<std::size_t>(offset, total);
  const std::size_t count = wanted == 0 ? total - first : std::min(wanted, total - first);
  if (const std::size_t next = first + count; next < total) {
    request.notice(
        fmt::format("{} more follow. Continue with --offset {}, or see all with --limit 0.", total - next, next));
  }
  return {first, count};
}

}  // namespace banyan
