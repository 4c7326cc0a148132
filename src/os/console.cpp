#include "os/console.h"

#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/error.h"

namespace banyan {
namespace {

std::atomic<int> interrupt_event = -1;

void note_interrupt(int /*signal*/) {
  const int interrupted_errno = errno;
  eventfd_write(interrupt_event, 1);
  errno = interrupted_errno;
}

}  // namespace

Interrupts::Interrupts() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!event_) throw system_error("create an event descriptor");
  interrupt_event = event_.get();
  (void)std::signal(SIGINT, note_interrupt);
}

Interrupts::~Interrupts() { (void)std::signal(SIGINT, SIG_DFL); }

bool Interrupts::take() const {
  eventfd_t count = 0;
  return eventfd_read(event_.get(), &count) == 0;
}

bool person_at_console() { return isatty(STDERR_FILENO) == 1 && tcgetpgrp(STDIN_FILENO) == getpgrp(); }

void discard_typeahead() { tcflush(STDIN_FILENO, TCIFLUSH); }

}  // namespace banyan
