#include "sandbox/new_root.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <span>

#include "base/error.h"
#include "os/handles.h"

// Each mount is made apart, given its restrictions, and only then moved into place.
namespace banyan {
namespace {

constexpr unsigned for_plain_files = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;
constexpr mode_t mode_of_folders = 0755;

void check_mounting(bool worked, const fs::path& path) {
  if (!worked) throw system_error("mount " + path.string());
}

bool try_restrict(const Fd& mount, unsigned attributes, unsigned reach) {
  mount_attr change{.attr_set = attributes};
  return mount_setattr(mount.get(), "", AT_EMPTY_PATH | reach, &change, sizeof change) == 0;
}

/// With all that is mounted beneath it.
Fd copy_of_tree(const Fd& source, unsigned attributes, const fs::path& path) {
  check_mounting(static_cast<bool>(source), path);
  Fd tree(open_tree(source.get(), "", AT_EMPTY_PATH | AT_RECURSIVE | OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC));
  check_mounting(tree && try_restrict(tree, attributes, AT_RECURSIVE), path);
  return tree;
}

Fd new_file_system(const char* type, unsigned attributes,
                   std::initializer_list<std::array<const char*, 2>> options = {}) {
  const Fd context(fsopen(type, FSOPEN_CLOEXEC));
  const auto set = [&](const auto& option) {
    return fsconfig(context.get(), FSCONFIG_SET_STRING, option[0], option[1], 0) == 0;
  };
  check_mounting(context && set(std::array{"source", type}) && std::ranges::all_of(options, set) &&
                     fsconfig(context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) == 0,
                 type);
  Fd mount(fsmount(context.get(), FSMOUNT_CLOEXEC, attributes));
  check_mounting(static_cast<bool>(mount), type);
  return mount;
}

Fd new_empty_folder() { return new_file_system("tmpfs", for_plain_files, {{"mode", "0755"}}); }

/// Resolved here, since the kernel would follow a link's `..` into the new root.
Fd host_handle(const fs::path& path) {
  std::array<char, PATH_MAX> real{};
  return realpath(path.c_str(), real.data()) != nullptr ? Fd(open(real.data(), O_PATH | O_CLOEXEC)) : Fd();
}

Fd copy_of_device(const fs::path& device) { return copy_of_tree(host_handle(device), MOUNT_ATTR_NOSUID, device); }

std::string from_top(const fs::path& path) { return path == "/" ? "." : path.relative_path().native(); }

class NewRoot {
 public:
  /// It goes on top of the old root, where only `..` leads, so that it covers no source.
  explicit NewRoot(const Mount& top) : top_(made(top)) {
    check_mounting(move_mount(top_.get(), "", AT_FDCWD, "/", MOVE_MOUNT_F_EMPTY_PATH) == 0, "/");
  }

  void add(const Mount& mount) const {
    if (mount.kind == MountKind::link) return add_link(mount.path, mount.source);
    if (const Fd tree = made(mount)) attach(tree, mount.path);
    if (mount.kind == MountKind::devices) fill_devices(mount.path);
    if (mount.kind == MountKind::processes) protect_kernel_settings(mount.path);
  }

  void seal(const fs::path& path) const { check_mounting(try_restrict(find(path), MOUNT_ATTR_RDONLY, 0), path); }

  /// The old root ends up on top of the new one, and is taken off.
  void enter() const {
    if (fchdir(top_.get()) != 0 || syscall(SYS_pivot_root, ".", ".") != 0 || umount2(".", MNT_DETACH) != 0 ||
        chdir("/") != 0)
      throw system_error("enter the sandbox's root");
  }

 private:
  /// Nothing if its source has vanished, and may.
  Fd made(const Mount& mount) const {
    if (mount.kind == MountKind::null_file) return copy_of_device("/dev/null");
    if (mount.kind == MountKind::processes) return new_file_system("proc", for_plain_files | MOUNT_ATTR_NOEXEC);
    if (mount.kind != MountKind::read && mount.kind != MountKind::write) return new_empty_folder();
    const Fd source = mount.shows_host() ? try_open_beneath(host_, from_top(mount.source), OpenAs::handle)
                                         : host_handle(mount.source);
    if (!source && errno == ENOENT && mount.may_vanish) return {};
    return copy_of_tree(source, for_plain_files | (mount.kind == MountKind::read ? MOUNT_ATTR_RDONLY : 0),
                        mount.source);
  }

  Fd find(const fs::path& path) const { return try_open_beneath(top_, from_top(path), OpenAs::handle); }

  Fd find_or_make(const fs::path& path, bool is_folder) const {
    Fd found = find(path);
    if (!found && errno == ENOENT) {
      const Fd parent = find_or_make(path.parent_path(), true);
      const int result = is_folder ? mkdirat(parent.get(), path.filename().c_str(), mode_of_folders)
                                   : mknodat(parent.get(), path.filename().c_str(), S_IFREG | 0444, 0);
      if (result == 0 || errno == EEXIST) found = find(path);
    }
    check_mounting(static_cast<bool>(found), path);
    return found;
  }

  void attach(const Fd& tree, const fs::path& path) const {
    const FileType type = status_of(tree).type;
    const Fd place = find_or_make(path, type == FileType::directory);
    // A handle can be on a link itself.
    errno = ELOOP;
    check_mounting(
        type != FileType::link && status_of(place).type != FileType::link &&
            move_mount(tree.get(), "", place.get(), "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) == 0,
        path);
  }

  void add_link(const fs::path& path, const fs::path& target) const {
    const Fd parent = find_or_make(path.parent_path(), true);
    check_mounting(
        try_create_link(parent, path.filename(), target) || try_read_link(parent, path.filename()) == target.native(),
        path);
  }

  void fill_devices(const fs::path& folder) const {
    for (const char* name : {"null", "zero", "full", "random", "urandom", "tty"})
      attach(copy_of_device(fs::path("/dev") / name), folder / name);
    // The terminal belongs to the outer /dev/pts, so this is the only name by which `ttyname` can find it.
    if (std::array<char, 256> name{}; ttyname_r(STDOUT_FILENO, name.data(), name.size()) == 0)
      attach(copy_of_device(name.data()), folder / "console");
    attach(new_file_system("devpts", MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC, {{"ptmxmode", "0666"}, {"mode", "0620"}}),
           folder / "pts");
    find_or_make(folder / "shm", true);
    add_link(folder / "ptmx", "pts/ptmx");
    add_link(folder / "fd", "/proc/self/fd");
    add_link(folder / "stdin", "/proc/self/fd/0");
    add_link(folder / "stdout", "/proc/self/fd/1");
    add_link(folder / "stderr", "/proc/self/fd/2");
  }

  /// The machine's root can write these without any capability. For others they stay bare, since a process can mount a
  /// /proc of its own only where none of this one is covered.
  void protect_kernel_settings(const fs::path& folder) const {
    for (const char* name : {"sys", "sysrq-trigger", "irq", "bus"}) {
      const Fd part = find(folder / name);
      if (part && status_of(part).owner == geteuid())
        attach(copy_of_tree(part, MOUNT_ATTR_RDONLY, folder / name), folder / name);
    }
  }

  const Fd host_ = open_canonical("/");
  const Fd top_;
};

}  // namespace

void enter_new_root(const std::vector<Mount>& mounts) {
  const mode_t callers_umask = umask(0);
  const bool has_top = !mounts.empty() && mounts.front().path == "/";
  const NewRoot root(has_top ? mounts.front() : Mount{MountKind::sealed, "/"});
  for (const Mount& mount : std::span(mounts).subspan(has_top ? 1 : 0)) root.add(mount);
  // Last, since mount points are made inside these. A write outside the scope then fails instead of vanishing.
  for (const Mount& mount : mounts) {
    if (mount.kind == MountKind::sealed) root.seal(mount.path);
  }
  if (!has_top) root.seal("/");
  root.enter();
  umask(callers_umask);
}

}  // namespace banyan
