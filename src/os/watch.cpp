#include "os/watch.h"

#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <string>

namespace banyan {

DirectoryWatcher::DirectoryWatcher() : fd_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

int DirectoryWatcher::add(const Fd& directory) const {
  // Closing a file is the only sign of writes through a mapping.
  constexpr std::uint32_t changes = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE |
                                    IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_EXCL_UNLINK;
  return inotify_add_watch(fd_.get(), ("/proc/self/fd/" + std::to_string(directory.get())).c_str(), changes);
}

void DirectoryWatcher::remove(int watch) const noexcept { inotify_rm_watch(fd_.get(), watch); }

void DirectoryWatcher::drain(const Report& report) const {
  // Only what waits now, since a busy writer would keep the queue from ever being empty.
  int waiting = 0;
  ioctl(fd_.get(), FIONREAD, &waiting);
  alignas(inotify_event) std::array<char, 65536> buffer;
  while (waiting > 0) {
    const std::size_t size = read_some(fd_.get(), buffer);
    waiting -= static_cast<int>(size);
    for (std::size_t offset = 0; offset < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + offset);
      report((event->mask & IN_Q_OVERFLOW) != 0 ? overflow : event->wd, event->len > 0 ? event->name : "");
      offset += sizeof(inotify_event) + event->len;
    }
  }
}

bool reports_all_changes(const Fd& directory) {
  constexpr std::uint32_t zfs = 0x2FC12FC1;
  constexpr std::uint32_t bcachefs = 0xCA451A4E;
  constexpr auto local =
      std::to_array<std::uint32_t>({EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, TMPFS_MAGIC,
                                    OVERLAYFS_SUPER_MAGIC, ECRYPTFS_SUPER_MAGIC, SQUASHFS_MAGIC, zfs, bcachefs});
  struct statfs status{};
  return fstatfs(directory.get(), &status) == 0 &&
         std::ranges::find(local, static_cast<std::uint32_t>(status.f_type)) != local.end();
}

}  // namespace banyan
