// Built in, since the daemon and confined commands inherit no variables.
// NOLINTBEGIN(readability-identifier-naming): the sanitizers chose the names.

/// The leak check needs ptrace, which a sandbox may lack, and the crash tests preload a library.
extern "C" const char* __asan_default_options() { return "detect_leaks=0:verify_asan_link_order=0"; }

/// By default each process would sleep for a second as it ends.
extern "C" const char* __tsan_default_options() { return "atexit_sleep_ms=0"; }

extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }

// NOLINTEND(readability-identifier-naming)
