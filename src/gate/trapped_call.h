#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstring>
#include <optional>
#include <string>

#include "gate/address.h"
#include "os/fd.h"

namespace banyan {

/// What a call returns. Nothing lets the kernel carry it out, with whatever its descriptor and its pointers then lead
/// to, so that is only for calls which are harmless with any.
using CallResult = std::optional<long>;

/// Ends the handling of a call, which then fails with this `errno`.
[[noreturn]] void fail_call(int error);
/// The result of a system call of the gate's own. Its failure is the trapped call's.
long checked(long result);

/// A system call in which a confined thread waits for the gate. What fails here is as `fail_call`.
class TrappedCall {
 public:
  TrappedCall(const Fd& listener, const seccomp_notif& notice) : listener_(listener), notice_(notice) {}

  /// The next call; nothing once no process is left.
  static std::optional<TrappedCall> receive(const Fd& listener);
  void finish(CallResult result, int error) const;

  int number() const { return notice_.data.nr; }
  std::uint64_t argument(int position) const { return notice_.data.args[position]; }
  int integer(int position) const { return static_cast<int>(argument(position)); }
  pid_t thread() const { return static_cast<pid_t>(notice_.pid); }

  /// For a long wait, to be called now and then. Fails the call if its thread has gone or has a signal to handle.
  void heed_signals();

  std::string read(std::uint64_t pointer, std::size_t size) const;
  void write(std::uint64_t pointer, std::string_view bytes) const;
  template <class T>
  T read_value(std::uint64_t pointer) const {
    T value;
    std::memcpy(&value, read(pointer, sizeof value).data(), sizeof value);
    return value;
  }
  template <class T>
  void write_value(std::uint64_t pointer, const T& value) const {
    write(pointer, {reinterpret_cast<const char*>(&value), sizeof value});
  }
  SocketAddress read_address(std::uint64_t pointer, std::uint32_t size) const;
  /// Writes as much as the size at `size_pointer` allows, and puts the whole size there.
  void write_sized(std::uint64_t pointer, std::uint64_t size_pointer, std::string_view bytes) const;

  /// The very file that the thread has open under this number, if any.
  Fd take(int descriptor);
  /// Opens the file in the thread, under this number or the lowest free one, and returns that; -1 if it cannot be.
  int give(const Fd& file, std::optional<int> descriptor, bool close_on_exec) const;

 private:
  void require_waiting() const;

  const Fd& listener_;
  seccomp_notif notice_;
  Fd process_;
  bool signalled_ = false;
};

/// The process that a thread belongs to; 0 if it has gone.
pid_t process_of_thread(pid_t thread);

/// The file that a process has open under this number; none if there is none, or it is out of reach.
Fd file_of_process(pid_t process, int descriptor);

}  // namespace banyan
