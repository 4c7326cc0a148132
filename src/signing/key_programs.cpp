#include "signing/key_programs.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "signing/payload.h"

namespace banyan {
namespace {

/// Time enough to answer a dialog on the desktop, or to touch a hardware key.
constexpr std::chrono::seconds key_patience{60};
constexpr std::size_t key_output_limit = 1 << 20;
constexpr std::string_view literal_key_mark = "key::";

RunOptions key_options(std::string input, const std::stop_token& stop) {
  return {std::move(input), key_patience, key_output_limit, stop};
}

std::string program_for(const std::string& format, const SigningSettings& settings) {
  std::string program = settings.command(fmt::format("gpg.{}.program", format));
  if (!program.empty()) return program;
  if (format == "ssh") return "ssh-keygen";
  return format == "x509" ? "gpgsm" : "gpg";
}

std::string scratch_file(const fs::path& scratch, const char* name, std::string_view content) {
  write_all(open_file(scratch / name, O_WRONLY | O_CREAT | O_TRUNC).get(), content);
  return scratch / name;
}

/// As git splits a command that it runs without a shell.
std::vector<std::string> command_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool blank = quote == 0 && std::isspace(static_cast<unsigned char>(line[at])) != 0;
    if (!blank && !in_word) words.emplace_back();
    in_word = !blank;
    if (blank) continue;
    if (quote == 0 ? line[at] == '"' || line[at] == '\'' : line[at] == quote) {
      quote = quote == 0 ? line[at] : '\0';
    } else {
      if (line[at] == '\\' && quote != '\'' && at + 1 < line.size()) ++at;
      words.back() += line[at];
    }
  }
  return words;
}

bool is_literal_key(std::string_view key) { return key.starts_with(literal_key_mark) || key.starts_with("ssh-"); }

Error signing_failure(const std::string& program, const ProcessResult& result, const std::string& hint) {
  std::string cause;
  for (const std::string_view line : split(result.err, '\n')) {
    if (!line.starts_with("[GNUPG:]") && !trim(line).empty()) cause += fmt::format("\n  {}", trim(line));
  }
  if (result.timed_out) cause = fmt::format(" it had no answer after {} s", key_patience.count());
  return {ErrorKind::failed, fmt::format("{} failed:{}", program, cause), hint};
}

std::string default_ssh_key(const SigningSettings& settings, const std::stop_token& stop) {
  const auto command = command_words(settings.command("gpg.ssh.defaultkeycommand"));
  if (command.empty()) throw Error(ErrorKind::refused, "your git settings name no key", "Set user.signingKey.");
  const ProcessResult result = settings.run(command, key_options("", stop));
  if (result.status == 0 && is_literal_key(result.out)) return result.out.substr(0, result.out.find('\n'));
  throw signing_failure("gpg.ssh.defaultKeyCommand", result, "Start your ssh agent, and give it a key with `ssh-add`.");
}

ProcessResult sign_by_ssh(const std::string& payload, const SigningSettings& settings, const fs::path& scratch,
                          const std::stop_token& stop) {
  std::string key = settings.text("user.signingkey");
  if (key.empty()) key = default_ssh_key(settings, stop);
  const bool literal = is_literal_key(key);
  if (key.starts_with(literal_key_mark)) key.erase(0, literal_key_mark.size());
  const std::string key_file = literal ? scratch_file(scratch, "key", key) : settings.path("user.signingkey").string();
  const std::string program = program_for("ssh", settings);
  std::vector<std::string> argv{program, "-Y", "sign", "-n", "git", "-f", key_file};
  if (literal) argv.emplace_back("-U");
  argv.push_back(scratch_file(scratch, "payload", payload));
  const ProcessResult result = settings.run(argv, key_options("", stop));
  auto signature = result.status == 0 ? read_file(scratch / "payload.sig") : std::nullopt;
  if (signature) return {.out = std::move(*signature)};
  throw signing_failure(program, result,
                        "Banyan cannot ask for a passphrase. Give the key to your ssh agent with `ssh-add`, and start "
                        "Banyan where SSH_AUTH_SOCK names that agent.");
}

ProcessResult verify_by_ssh(const SigningCall& call, const SigningSettings& settings, const fs::path& scratch,
                            const std::stop_token& stop) {
  const bool verifies = call.action == "verify";
  if (!verifies && call.action != "find-principals" && call.action != "check-novalidate") {
    throw Error(ErrorKind::refused, "it is asked for something that git does not need");
  }
  std::vector<std::string> argv{program_for("ssh", settings), "-Y", call.action};
  if (call.action != "find-principals") argv.insert(argv.end(), {"-n", "git"});
  if (call.action != "check-novalidate") {
    argv.insert(argv.end(), {"-f", call.allowed_signers ? scratch_file(scratch, "signers", *call.allowed_signers)
                                                        : settings.path("gpg.ssh.allowedsignersfile").string()});
  }
  if (verifies) argv.insert(argv.end(), {"-I", call.principal});
  argv.insert(argv.end(), {"-s", scratch_file(scratch, "signature", call.signature)});
  if (!call.time.empty()) argv.push_back("-Overify-time=" + call.time);
  const fs::path revoked = verifies ? settings.path("gpg.ssh.revocationfile") : fs::path();
  if (entry_exists(revoked)) argv.insert(argv.end(), {"-r", revoked});
  return settings.run(argv, key_options(call.payload, stop));
}

}  // namespace

ProcessResult sign_as_user(const SigningCall& call, const SigningSettings& settings, const fs::path& scratch,
                           const std::stop_token& stop) {
  const auto signatory = signatory_of(call.payload);
  if (!signatory) throw Error(ErrorKind::refused, "it signs only commits and tags");
  const std::string identity = settings.identity();
  if (*signatory != identity) {
    throw Error(ErrorKind::refused, fmt::format("it signs only as {}, and this is by {}", identity, *signatory),
                "To commit under another name, turn signing off with `git -c commit.gpgSign=false`.");
  }
  const std::string set_format = settings.text("gpg.format");
  const std::string format = set_format.empty() ? "openpgp" : set_format;
  if (call.ssh != (format == "ssh")) throw Error(ErrorKind::refused, "your own gpg.format is " + format);
  if (call.ssh) return sign_by_ssh(call.payload, settings, scratch, stop);

  const std::string key = settings.text("user.signingkey");
  const std::string program = program_for(format, settings);
  ProcessResult result =
      settings.run({program, "--status-fd=2", "-bsau", key.empty() ? identity : key}, key_options(call.payload, stop));
  if (result.status == 0 && result.err.find("[GNUPG:] SIG_CREATED ") != std::string::npos) return result;
  throw signing_failure(program, result,
                        "Banyan cannot ask for a passphrase. If the key is locked, unlock it in a terminal, as with "
                        "`echo | gpg --clearsign`.");
}

ProcessResult verify_as_user(const SigningCall& call, const SigningSettings& settings, const fs::path& scratch,
                             const std::stop_token& stop) {
  if (call.ssh) return verify_by_ssh(call, settings, scratch, stop);
  const bool x509 = call.signature.starts_with("-----BEGIN SIGNED MESSAGE-----");
  std::vector<std::string> argv{program_for(x509 ? "x509" : "openpgp", settings)};
  // A signature names the host that its key is fetched from, which would be a way past the sandbox's network rules.
  if (!x509) argv.insert(argv.end(), {"--keyid-format=long", "--no-auto-key-retrieve"});
  argv.insert(argv.end(), {"--status-fd=1", "--verify", scratch_file(scratch, "signature", call.signature), "-"});
  return settings.run(argv, key_options(call.payload, stop));
}

}  // namespace banyan
