#pragma once

#include "os/fd.h"

namespace banyan {

/// While one exists, Ctrl-C no longer ends the process but makes `fd` readable.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  int fd() const { return event_.get(); }

  /// Whether there was an interrupt since the last call.
  bool take() const;

 private:
  Fd event_;
};

/// Whether stdin and stderr are a terminal that this process may read from, as one in the background may not.
bool person_at_console();

/// Drops what was typed and not yet read, so that it cannot answer a question that its typist has not seen.
void discard_typeahead();

}  // namespace banyan
