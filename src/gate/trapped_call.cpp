#include "gate/trapped_call.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace banyan {
namespace {

/// The kernel's own: it becomes EINTR or a new start of the call, as the signal's handler asks.
constexpr int restart_after_signal = 512;
constexpr int pidfd_of_thread = O_EXCL;

std::string thread_status(pid_t thread) {
  const Fd file(open(fmt::format("/proc/{}/status", thread).c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 8192> buffer;
  const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

std::uint64_t status_field(const std::string& status, std::string_view label, int base) {
  const std::size_t at = status.find(label);
  return at == std::string::npos ? 0 : std::strtoull(status.c_str() + at + label.size(), nullptr, base);
}

Fd open_pidfd(pid_t id, int flags) { return Fd(static_cast<int>(syscall(SYS_pidfd_open, id, flags))); }

Fd file_through(const Fd& process, int descriptor) {
  return Fd(static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), descriptor, 0)));
}

iovec remote_bytes(std::uint64_t pointer, std::size_t size) {
  return {reinterpret_cast<void*>(pointer), size};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void fail_call(int error) { throw std::system_error(error, std::generic_category()); }

long checked(long result) {
  if (result < 0) fail_call(errno);
  return result;
}

std::optional<TrappedCall> TrappedCall::receive(const Fd& listener) {
  for (;;) {
    pollfd watched{listener.get(), POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&watched, 1, -1)) < 0 || (watched.revents & (POLLHUP | POLLNVAL)) != 0) return {};
    seccomp_notif notice{};
    if (ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &notice) == 0) return TrappedCall(listener, notice);
    if (errno != ENOENT && errno != EINTR) return {};
  }
}

void TrappedCall::finish(CallResult result, int error) const {
  seccomp_notif_resp response{notice_.id, result.value_or(0), -error};
  if (!result && error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

/// Until this has passed, the thread's id may be a stranger's.
void TrappedCall::require_waiting() const {
  checked(ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &notice_.id));
}

void TrappedCall::heed_signals() {
  const std::string status = thread_status(thread());
  require_waiting();
  const std::uint64_t pending = status_field(status, "\nSigPnd:", 16) | status_field(status, "\nShdPnd:", 16);
  const bool signalled = (pending & ~status_field(status, "\nSigBlk:", 16)) != 0;
  // One that is meant for another thread has gone by the next time.
  if (std::exchange(signalled_, signalled) && signalled) {
    fail_call(status_field(status, "\nThreads:", 10) == 1 ? restart_after_signal : EINTR);
  }
}

std::string TrappedCall::read(std::uint64_t pointer, std::size_t size) const {
  std::string bytes(size, '\0');
  const iovec here{bytes.data(), size};
  const iovec there = remote_bytes(pointer, size);
  if (checked(process_vm_readv(thread(), &here, 1, &there, 1, 0)) != static_cast<long>(size)) fail_call(EFAULT);
  require_waiting();
  return bytes;
}

void TrappedCall::write(std::uint64_t pointer, std::string_view bytes) const {
  std::string copy(bytes);
  const iovec here{copy.data(), copy.size()};
  const iovec there = remote_bytes(pointer, copy.size());
  require_waiting();
  if (checked(process_vm_writev(thread(), &here, 1, &there, 1, 0)) != static_cast<long>(copy.size())) fail_call(EFAULT);
}

SocketAddress TrappedCall::read_address(std::uint64_t pointer, std::uint32_t size) const {
  SocketAddress address{.size = size};
  if (size < sizeof(sa_family_t) || size > sizeof address.storage) fail_call(EINVAL);
  std::memcpy(&address.storage, read(pointer, size).data(), size);
  return address;
}

void TrappedCall::write_sized(std::uint64_t pointer, std::uint64_t size_pointer, std::string_view bytes) const {
  write(pointer, bytes.substr(0, read_value<socklen_t>(size_pointer)));
  write_value(size_pointer, static_cast<socklen_t>(bytes.size()));
}

Fd TrappedCall::take(int descriptor) {
  if (!process_) {
    process_ = open_pidfd(thread(), pidfd_of_thread);
    // Before Linux 6.9.
    if (!process_) process_ = open_pidfd(process_of_thread(thread()), 0);
    checked(process_.get());
    require_waiting();
  }
  Fd file = file_through(process_, descriptor);
  if (!file && errno != EBADF) fail_call(errno);
  return file;
}

int TrappedCall::give(const Fd& file, std::optional<int> descriptor, bool close_on_exec) const {
  seccomp_notif_addfd order{.id = notice_.id,
                            .flags = descriptor ? static_cast<std::uint32_t>(SECCOMP_ADDFD_FLAG_SETFD) : 0,
                            .srcfd = static_cast<std::uint32_t>(file.get()),
                            .newfd = static_cast<std::uint32_t>(descriptor.value_or(0)),
                            .newfd_flags = close_on_exec ? O_CLOEXEC : 0U};
  return ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ADDFD, &order);
}

pid_t process_of_thread(pid_t thread) { return static_cast<pid_t>(status_field(thread_status(thread), "\nTgid:", 10)); }

Fd file_of_process(pid_t process, int descriptor) { return file_through(open_pidfd(process, 0), descriptor); }

}  // namespace banyan
