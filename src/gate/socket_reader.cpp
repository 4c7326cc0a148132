#include "gate/socket_reader.h"

#include <sys/socket.h>

#include <cerrno>

#include "gate/trapped_call.h"

namespace banyan {

std::string receive_exactly(const Fd& socket, std::size_t size) {
  std::string bytes(size, '\0');
  for (std::size_t filled = 0; filled < size;) {
    const long count = checked(recv(socket.get(), &bytes[filled], size - filled, 0));
    if (count == 0) fail_call(ECONNRESET);
    filled += count;
  }
  return bytes;
}

std::string receive_through(const Fd& socket, std::string_view mark) {
  constexpr std::size_t longest = 64 << 10;
  std::string bytes;
  std::array<char, 4096> buffer;
  while (!bytes.ends_with(mark)) {
    const long count = checked(recv(socket.get(), buffer.data(), buffer.size(), MSG_PEEK));
    if (count == 0 || bytes.size() > longest) fail_call(ECONNRESET);
    const std::size_t found = (bytes + std::string(buffer.data(), count)).find(mark);
    bytes += receive_exactly(socket, found == std::string::npos ? count : found + mark.size() - bytes.size());
  }
  return bytes;
}

}  // namespace banyan
