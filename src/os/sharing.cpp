#include "os/sharing.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "os/watch.h"

namespace banyan {

bool try_clone_content(const Fd& from, const Fd& to) { return ioctl(to.get(), FICLONE, from.get()) == 0; }

bool try_exchange(const Fd& directory, const std::string& name, const Fd& other_directory, const std::string& other) {
  return renameat2(directory.get(), name.c_str(), other_directory.get(), other.c_str(), RENAME_EXCHANGE) == 0;
}

bool try_replace(const Fd& from_directory, const std::string& from, const Fd& to_directory, const std::string& to) {
  return renameat(from_directory.get(), from.c_str(), to_directory.get(), to.c_str()) == 0;
}

bool is_open_for_writing(const Fd& file) {
  // A network file system refuses a lease for reasons of its own.
  if (!reports_all_changes(file)) return false;
  // The kernel grants a read lease only if there is no writer. One that comes meanwhile must not send a fatal SIGIO.
  fcntl(file.get(), F_SETSIG, SIGURG);
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return false;
}

}  // namespace banyan
