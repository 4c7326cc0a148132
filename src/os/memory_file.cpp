#include "os/memory_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"

namespace banyan {

Fd memory_file(std::string_view content) {
  Fd file(memfd_create("input", MFD_CLOEXEC));
  if (!file) throw system_error("create a memory file");
  write_all(file.get(), content);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

}  // namespace banyan
