#include "os/sharing.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <csignal>

#include "os/watch.h"

namespace banyan {

bool try_clone_content(const Fd& from, const Fd& to) { return ioctl(to.get(), FICLONE, from.get()) == 0; }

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
