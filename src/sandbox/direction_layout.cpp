#include "sandbox/direction_layout.h"

#include <algorithm>

#include "sandbox/mount_table.h"

namespace banyan {
namespace {

void add_stand_in_links(MountTable& table, const DirectionLayout& layout, const fs::path& directory) {
  if (std::ranges::find(layout.views, directory, &GitView::work_tree) != layout.views.end()) return;
  for (const fs::path& link : entries_of_type(directory, fs::file_type::symlink)) table.resolve(link);
  for (const fs::path& inner : entries_of_type(directory, fs::file_type::directory)) {
    add_stand_in_links(table, layout, inner);
  }
}

}  // namespace

void add_direction(MountTable& table, const DirectionLayout& layout, const fs::path& home) {
  if (layout.directory.empty()) return;
  // Sealed, so that a write there fails instead of vanishing.
  if (!table.shows(layout.directory) || table.covering(layout.directory)->path != layout.directory) {
    table.add({MountKind::sealed, layout.directory, {}, true});
  }
  add_stand_in_links(table, layout, layout.directory);
  for (const GitView& view : layout.views) {
    if (!is_within(home, view.mainline)) table.add({MountKind::sealed, view.mainline, {}, true});
  }
}

}  // namespace banyan
