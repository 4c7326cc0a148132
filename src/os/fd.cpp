#include "os/fd.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <vector>

#include "base/error.h"

namespace banyan {

void Fd::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_error("create a pipe");
  return {Fd(ends[0]), Fd(ends[1])};
}

Fd duplicate(int fd) {
  Fd copy(fcntl(fd, F_DUPFD_CLOEXEC, 3));
  if (!copy) throw system_error("duplicate a file descriptor");
  return copy;
}

std::size_t read_some(int fd, std::span<char> buffer) {
  const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer.data(), buffer.size()));
  if (count < 0 && errno != ECONNRESET) throw system_error("read");
  return count < 0 ? 0 : count;
}

std::string read_all(int fd) {
  constexpr std::size_t most_reserved = 64 << 20;
  std::string bytes;
  std::array<char, 65536> buffer;
  while (const auto count = read_some(fd, buffer)) {
    if (struct stat file{}; bytes.empty() && count == buffer.size() && fstat(fd, &file) == 0)
      bytes.reserve(std::min<std::size_t>(file.st_size, most_reserved));
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

void write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd room{fd, POLLOUT, 0};
      poll(&room, 1, -1);
    } else {
      throw system_error("write");
    }
  }
}

Wakeup::Wakeup() : fd_(eventfd(0, EFD_CLOEXEC)) {
  if (!fd_) throw system_error("create an event descriptor");
}

void Wakeup::raise() const noexcept { eventfd_write(fd_.get(), 1); }

int wait_readable(std::initializer_list<int> fds, int timeout_ms) {
  std::vector<pollfd> watched;
  for (const int fd : fds) watched.push_back({fd, POLLIN, 0});
  if (TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), timeout_ms)) < 0) throw system_error("wait for input");
  for (std::size_t i = 0; i < watched.size(); ++i) {
    if (watched[i].revents != 0) return static_cast<int>(i);
  }
  return -1;
}

}  // namespace banyan
