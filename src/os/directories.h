#pragma once

#include "os/caller.h"

namespace banyan {

/// Where Banyan keeps its own files: by XDG, or all under BANYAN_HOME. None of them need exist yet.
struct Directories {
  fs::path config;   // what the user writes
  fs::path data;     // the store, checkpoints, installed agents
  fs::path cache;    // what can be rebuilt
  fs::path runtime;  // sockets

  static Directories of(const Caller& caller);

  fs::path settings_file() const { return config / "config.toml"; }
};

/// The path of the running binary.
fs::path own_executable();

}  // namespace banyan
