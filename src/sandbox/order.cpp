#include "sandbox/order.h"

#include <fcntl.h>

#include "base/error.h"
#include "base/mapped.h"
#include "base/text.h"

// An order is a list of fields that end in NUL, since paths and variables need not be UTF-8. A field's first letter
// says what it is. Those of capitals complete the entry before them.
namespace banyan {

std::string SandboxOrder::bytes() const {
  std::string order;
  const auto add = [&](char kind, std::string_view field) {
    if (field.find('\0') != std::string::npos) throw Error(ErrorKind::usage, "a command cannot contain a NUL byte");
    order.append(1, kind).append(field).push_back('\0');
  };
  for (const std::string& word : argv) add('a', word);
  for (const auto& [name, value] : plan.env) {
    if (!name.empty()) add('e', (name + '=').append(value));
  }
  for (const fs::path& file : plan.held_files) add('l', file.native());
  for (const Mount& mount : plan.mounts) {
    add('m', std::to_string(static_cast<int>(mount.kind)));
    add('P', mount.path.native());
    add('S', mount.source.native());
    if (mount.may_vanish) add('V', "");
  }
  add('n', std::to_string(static_cast<int>(plan.network)));
  add('s', std::to_string(static_cast<int>(plan.own_session)));
  add('d', cwd.native());
  add('u', std::to_string(umask));
  if (gate) {
    add('g', gate->socket);
    add('T', gate->secret);
  }
  return order;
}

SandboxOrder SandboxOrder::read(const Fd& file) {
  SandboxOrder order;
  SandboxPlan& plan = order.plan;
  const std::string fields = read_all(file.get());
  for (const std::string_view field : split(fields, '\0')) {
    const char kind = field.at(0);
    const std::string_view text = field.substr(1);
    if (kind == 'a') order.argv.emplace_back(text);
    if (kind == 'e') plan.env.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    if (kind == 'l') plan.held_files.emplace(text);
    if (kind == 'm') plan.mounts.push_back({static_cast<MountKind>(leading_number(text))});
    if (kind == 'P') plan.mounts.back().path = text;
    if (kind == 'S') plan.mounts.back().source = text;
    if (kind == 'V') plan.mounts.back().may_vanish = true;
    if (kind == 'n') plan.network = static_cast<NetworkAccess>(leading_number(text));
    if (kind == 's') plan.own_session = static_cast<OwnSession>(leading_number(text));
    if (kind == 'd') order.cwd = text;
    if (kind == 'u') order.umask = static_cast<mode_t>(leading_number(text));
    if (kind == 'g') order.gate = GateTicket{std::string(text)};
    if (kind == 'T' && order.gate) order.gate->secret = text;
  }
  plan.env["PWD"] = order.cwd;
  return order;
}

std::vector<Fd> SandboxOrder::hold_files() const {
  return mapped(plan.held_files, [](const fs::path& file) {
    Fd held = open_file(file, O_RDONLY);
    struct flock lock{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    if (fcntl(held.get(), F_OFD_SETLK, &lock) != 0) throw system_error("lock " + file.string());
    return held;
  });
}

}  // namespace banyan
