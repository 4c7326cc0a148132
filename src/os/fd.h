#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace banyan {

/// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int number) : number_(number) {}
  Fd(Fd&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Fd() { close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void close();

 private:
  int number_ = -1;
};

struct Pipe {
  Fd read_end;
  Fd write_end;
};

Pipe make_pipe();
Fd duplicate(int fd);

/// Returns 0 at the end of the input.
std::size_t read_some(int fd, std::span<char> buffer);
std::string read_all(int fd);
void write_all(int fd, std::string_view bytes);

/// A flag that `poll` can wait for. Once raised it stays so.
class Wakeup {
 public:
  Wakeup();
  void raise() const noexcept;
  int fd() const { return fd_.get(); }

 private:
  Fd fd_;
};

/// The index of the first descriptor that is readable or closed, or -1 after the timeout (-1: none).
int wait_readable(std::initializer_list<int> fds, int timeout_ms = -1);

}  // namespace banyan
