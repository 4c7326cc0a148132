#include "sandbox/mount_table.h"

#include <algorithm>

namespace banyan {
namespace {

constexpr int link_limit = 40;

const Mount* innermost_mount(const MountsByPath& mounts, std::string_view path) {
  while (path.starts_with('/')) {
    if (const auto found = mounts.find(path); found != mounts.end()) return &found->second;
    if (path == "/") break;
    path = path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
  }
  return nullptr;
}

void put_mount(MountsByPath& mounts, Mount mount) {
  Mount& place = mounts[mount.path.native()];
  place = std::move(mount);
}

std::vector<Mount> in_order(const MountsByPath& mounts) {
  std::vector<Mount> ordered;
  ordered.reserve(mounts.size());
  for (const auto& entry : mounts) ordered.push_back(entry.second);
  return ordered;
}

/// Whether `inner` alters what `outer` shows at its place, and can be mounted there.
bool is_needed(const Mount& inner, const Mount* outer) {
  if (outer != nullptr && outer->path.native() == inner.path.native()) return false;
  if (outer == nullptr || !outer->shows_host()) return true;
  if (inner.kind == MountKind::link) return false;
  // A mount point cannot be made in a read-only directory.
  if (!inner.shows_host()) return outer->kind == MountKind::write || entry_exists(inner.path);
  return inner.kind != outer->kind || (inner.anchored && inner.kind == MountKind::write);
}

/// Makes a mount point of each directory between the two, which the kernel then refuses to rename.
void anchor(const fs::path& inner, const fs::path& outer, MountsByPath& mounts) {
  fs::path directory = outer;
  for (const auto& part : inner.lexically_relative(outer).parent_path()) {
    directory /= part;
    if (entry_type(directory) != fs::file_type::directory) return;
    put_mount(mounts, {MountKind::write, directory, directory});
  }
}

}  // namespace

const Mount* covering_mount(const std::vector<Mount>& mounts, const fs::path& path) {
  const Mount* innermost = nullptr;
  for (const Mount& mount : mounts) {
    if (!is_within(path, mount.path)) continue;
    if (innermost == nullptr || mount.path.native().size() >= innermost->path.native().size()) innermost = &mount;
  }
  return innermost;
}

MountTable::MountTable(std::vector<fs::path> writable, std::vector<fs::path> untrusted)
    : writable_(std::move(writable)), untrusted_(std::move(untrusted)) {
  untrusted_.insert(untrusted_.end(), writable_.begin(), writable_.end());
  std::ranges::sort(untrusted_, std::greater(), [](const fs::path& path) { return path.native().size(); });
}

bool MountTable::session_can_write(const fs::path& path) const {
  return std::ranges::any_of(writable_, [&](const fs::path& directory) { return is_within(path, directory); });
}

fs::path MountTable::untrusted_around(const fs::path& path) const {
  const auto found = std::ranges::find_if(untrusted_, [&](const fs::path& outer) { return is_within(path, outer); });
  return found == untrusted_.end() ? fs::path() : *found;
}

std::optional<fs::path> MountTable::resolve(const fs::path& path) {
  int links_left = link_limit;
  return path.is_absolute() ? follow(path, links_left) : std::nullopt;
}

std::optional<fs::path> MountTable::follow(const fs::path& path, int& links_left) {
  fs::path resolved = "/";
  for (const auto& part : path.relative_path()) {
    if (part.empty() || part.native() == ".") continue;
    if (part.native() == "..") {
      resolved = resolved.parent_path();
      continue;
    }
    resolved /= part;
    if (no_links_.contains(resolved.native())) continue;
    std::error_code no_link;
    const fs::path target = fs::read_symlink(resolved, no_link);
    if (no_link) {
      no_links_.insert(resolved.native());
      continue;
    }
    if (--links_left < 0 || session_can_write(resolved.parent_path())) return std::nullopt;
    const fs::path limit = untrusted_around(resolved.parent_path());
    // Even if it leads nowhere that can be shown, since the rest of its way may lie in a root.
    if (limit.empty()) links_[resolved] = target;
    const auto followed = follow(resolved.parent_path() / target, links_left);
    if (!followed || (!limit.empty() && !is_within(*followed, limit))) return std::nullopt;
    links_[resolved] = target;
    resolved = *followed;
  }
  return resolved;
}

void MountTable::add(Mount mount) { put_mount(mounts_, std::move(mount)); }

const Mount* MountTable::covering(const fs::path& path) const { return innermost_mount(mounts_, path.native()); }

bool MountTable::shows(const fs::path& path) const {
  const Mount* mount = covering(path);
  return mount != nullptr && mount->shows_host();
}

bool MountTable::allows_writing(const fs::path& path) const {
  return shows(path) && covering(path)->kind == MountKind::write;
}

void MountTable::reveal(const fs::path& path) {
  if (!entry_exists(path)) return;
  const auto real = resolve(path);
  if (!real || shows(*real) || !entry_exists(*real)) return;
  // A variable or a link that names HOME or /tmp, or a directory above them, must not bring the real one back.
  const bool holds_private = std::ranges::any_of(
      mounts_, [&](const auto& entry) { return is_within(entry.second.path, *real) && !entry.second.shows_host(); });
  if (!holds_private) add({MountKind::read, *real, *real});
}

void MountTable::protect(const fs::path& path, bool anchored) {
  const auto type = entry_type(path);
  if ((type == fs::file_type::regular || type == fs::file_type::directory) && allows_writing(path)) {
    add({MountKind::read, path, path, anchored});
  }
}

void MountTable::conceal(const fs::path& path, MountKind directory_kind) {
  const auto type = entry_type(path);
  if (type == fs::file_type::not_found || type == fs::file_type::symlink || !shows(path)) return;
  add({type == fs::file_type::directory ? directory_kind : MountKind::null_file, path, {}, true});
}

void MountTable::cover(const fs::path& path, const fs::path& stand_in) {
  // A repository's objects are shown at another path.
  std::erase_if(mounts_, [&](const auto& entry) {
    return is_within(entry.second.path, path) || is_within(entry.second.source, path);
  });
  std::erase_if(links_, [&](const auto& link) { return is_within(link.first, path); });
  if (stand_in.empty()) return conceal(path);
  if (shows(path) && entry_exists(path)) add({MountKind::read, path, stand_in, true});
}

std::vector<Mount> MountTable::finish() const {
  std::vector<Mount> wanted = in_order(mounts_);
  for (const auto& [path, target] : links_) wanted.push_back({MountKind::link, path, target});
  std::ranges::stable_sort(wanted, {}, [](const Mount& mount) -> const std::string& { return mount.path.native(); });

  MountsByPath mounts;
  for (const Mount& mount : wanted) {
    const Mount* outer = innermost_mount(mounts, mount.path.native());
    const bool in_kernel_files =
        outer != nullptr &&
        (outer->kind == MountKind::processes || (outer->kind == MountKind::devices && mount.kind == MountKind::link));
    if (in_kernel_files || !is_needed(mount, outer)) continue;
    if (mount.anchored && outer != nullptr && outer->shows_host() && outer->kind == MountKind::write) {
      anchor(mount.path, fs::path(outer->path), mounts);
    }
    put_mount(mounts, mount);
  }
  return in_order(mounts);
}

}  // namespace banyan
