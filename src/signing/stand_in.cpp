#include "signing/stand_in.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "os/socket.h"
#include "signing/signing_call.h"

namespace banyan {
namespace {

using KeyArguments = std::vector<std::string>;

std::string value_after(const KeyArguments& arguments, std::string_view option) {
  const auto found = std::ranges::find(arguments, option);
  return found == arguments.end() || found + 1 == arguments.end() ? "" : *(found + 1);
}

std::optional<std::string> content_if_readable(const fs::path& file) try {
  return read_file(file);
} catch (const Error&) {
  return std::nullopt;
}

SigningCall call_of_git(const KeyArguments& arguments) {
  SigningCall call{.ssh = arguments.at(0) == "-Y", .directory = fs::current_path()};
  if (!call.ssh) {
    const std::string signature = value_after(arguments, "--verify");
    call.action = signature.empty() ? "sign" : "verify";
    if (!signature.empty()) call.signature = read_file(signature).value_or("");
    call.payload = read_all(STDIN_FILENO);
    return call;
  }
  call.action = value_after(arguments, "-Y");
  if (call.action == "sign") {
    call.payload = read_file(arguments.back()).value_or("");
    return call;
  }
  if (call.action != "find-principals") call.payload = read_all(STDIN_FILENO);
  call.signature = read_file(value_after(arguments, "-s")).value_or("");
  call.principal = value_after(arguments, "-I");
  call.allowed_signers = content_if_readable(value_after(arguments, "-f"));
  constexpr std::string_view time_option = "-Overify-time=";
  for (const std::string& argument : arguments) {
    if (argument.starts_with(time_option)) call.time = argument.substr(time_option.size());
  }
  return call;
}

SigningAnswer ask_signer(const SigningCall& call, const Environment& env) {
  const std::string line = signing_line(call);
  if (line.size() > largest_signing_call) return {ProcessResult{}, "it is over " + human_size(largest_signing_call)};
  const fs::path path = variable(env, signing_socket_variable);
  const Fd socket = path.empty() ? Fd() : connect_to(path);
  if (!socket) return {ProcessResult{}, "its daemon has ended since this process began"};
  write_all(socket.get(), line);
  return parse_signing_answer(read_all(socket.get()));
}

/// A project's tests make keys of their own, in the sandbox. Nothing unless the usual program manages with those.
std::optional<ProcessResult> use_keys_inside(const SigningCall& call, KeyArguments arguments, const Environment& env) {
  const fs::path keys = call.ssh ? value_after(arguments, "-f") : variable(env, "GNUPGHOME");
  const auto program = find_program(call.ssh ? "ssh-keygen" : "gpg", env);
  if (!program || !Fd(open(keys.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))) return std::nullopt;
  arguments.insert(arguments.begin(), *program);
  ProcessResult result = run_process({arguments, call.directory, env}, {.input = call.ssh ? "" : call.payload});
  return result.status == 0 ? std::optional(std::move(result)) : std::nullopt;
}

/// Debian 12's git drops what gpg says of a failure, so that goes straight to git's own stderr.
void explain_refusal(const SigningCall& call, const std::string& refusal) {
  const bool signs = call.action == "sign";
  const Fd of_git(signs && !call.ssh ? open(fmt::format("/proc/{}/fd/2", getppid()).c_str(),
                                            O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY)
                                     : -1);
  write_all(of_git ? of_git.get() : STDERR_FILENO,
            fmt::format("Banyan did not {} this: {}\n", signs ? "sign" : "verify", printable(refusal)));
}

int pass_on(const ProcessResult& result) {
  write_all(STDOUT_FILENO, result.out);
  write_all(STDERR_FILENO, result.err);
  return result.status;
}

}  // namespace

bool is_call_from_git(std::string_view first_argument) {
  return first_argument == "-Y" || first_argument.starts_with("--status-fd=") ||
         first_argument.starts_with("--keyid-format=");
}

int stand_in_for_key_program(const std::vector<std::string>& arguments) noexcept try {
  (void)std::signal(SIGPIPE, SIG_IGN);
  const Environment env = Caller::current().env;
  const SigningCall call = call_of_git(arguments);
  const auto [result, refusal] = ask_signer(call, env);
  const bool signs = call.action == "sign";
  const bool lacks_key = result.out.find("[GNUPG:] NO_PUBKEY ") != std::string::npos;
  if (signs ? !refusal.empty() : lacks_key) {
    if (const auto inside = use_keys_inside(call, arguments, env)) return pass_on(*inside);
  }
  if (!refusal.empty()) {
    explain_refusal(call, refusal);
    return 1;
  }
  if (!signs || !call.ssh) return pass_on(result);
  write_all(open_file(arguments.back() + ".sig", O_WRONLY | O_CREAT | O_TRUNC).get(), result.out);
  return 0;
} catch (const std::exception& error) {
  (void)std::fprintf(stderr, "banyan: %s\n", error.what());
  return 1;
}

}  // namespace banyan
