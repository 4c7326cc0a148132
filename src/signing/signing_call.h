#pragma once

#include "os/process.h"

// What git's stand-in for gpg and ssh-keygen sends out of the sandbox, as one line of JSON, and gets back as another.
namespace banyan {

inline constexpr const char* signing_socket_variable = "BANYAN_SIGNING_SOCKET";
inline constexpr std::size_t largest_signing_call = 16 << 20;

struct SigningCall {
  std::string action;  // `sign` or `verify`; for ssh also `find-principals` and `check-novalidate`
  bool ssh = false;
  std::string directory;
  std::string payload;
  // For verifying.
  std::string signature;
  std::string principal;
  std::string time;
  std::optional<std::string> allowed_signers;  // the file's content, if the sandbox has it
};

struct SigningAnswer {
  ProcessResult result;  // of the user's program; a new signature is its `out`
  std::string refusal;   // why there is none
};

std::string signing_line(const SigningCall& call);
std::string signing_line(const SigningAnswer& answer);
SigningCall parse_signing_call(std::string_view line);
SigningAnswer parse_signing_answer(std::string_view line);

}  // namespace banyan
