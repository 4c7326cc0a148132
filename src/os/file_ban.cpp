#include "os/file_ban.h"

#include <stdexcept>
#include <string>

namespace banyan {
namespace {

thread_local int file_bans = 0;

}  // namespace

FileBan::FileBan() { ++file_bans; }
FileBan::~FileBan() { --file_bans; }

void FileBan::check(std::string_view file) {
  if (file_bans > 0) throw std::logic_error(std::string(file) + " was reached inside a transaction of the store");
}

}  // namespace banyan
