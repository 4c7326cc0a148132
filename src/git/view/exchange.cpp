#include "git/view/exchange.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "git/config.h"

namespace banyan {
namespace {

/// Reads the refs, unless their files are as they were when they last needed nothing. Returns the files' digest.
std::string read_changed_refs(Exchange& exchange) {
  std::string all;
  for (const MirroredDirectory& directory : exchange.directories) {
    for (const Digests* files : {&directory.inside, &directory.outside}) {
      all.append(directory.prefix).push_back('\0');
      for (const auto& [name, digest] : *files) {
        if (holds_refs(name)) all.append(name).append(digest);
      }
    }
  }
  std::string digest = digest_of({std::move(all)});
  if (digest == exchange.memory.settled_refs) return digest;
  exchange.memory.settled_refs.clear();
  for (MirroredDirectory& each : exchange.directories) {
    each.inside_refs = RefStore::read(exchange.inside, each.prefix, each.inside, each.id_size);
    each.outside_refs = RefStore::read(exchange.outside, each.prefix, each.outside, each.id_size);
  }
  return digest;
}

/// Those of a git that was killed with its sandbox, which the user could neither see nor delete.
void clear_dead_locks(Exchange& exchange) {
  if (exchange.inside.locks().empty()) return;
  if (is_view_in_use(exchange.layout)) {
    exchange.report.has_locks = true;
    return;
  }
  for (const auto& [name, seen] : exchange.inside.locks()) {
    const auto present = exchange.inside.status(name);
    if (present && is_unchanged(seen, *present)) exchange.inside.remove_tree(name);
  }
}

/// The first release kept only a direction's refs apart, and showed the repository's config by an include.
void adopt_first_format(const ViewLayout& layout, ViewMemory& memory) {
  const auto shown = read_file(layout.state / "shown.v1", 256 << 20);
  if (!shown) return;
  for (const auto& [name, value] : parse_refs(*shown)) memory.refs.set(name, value);
  DigestCache unused;
  Side inside(layout.inside(), unused, {.is_private = true});
  std::vector<GitConfigEntry> entries = parse_git_config(inside.text("config"));
  std::erase_if(entries, [](const GitConfigEntry& entry) {
    return entry.value == "mainline-config" || entry.key.starts_with("extensions.") || entry.key.starts_with("gc.") ||
           entry.key == "core.bigfilethreshold" || entry.key == "fetch.unpacklimit" ||
           entry.key == "fetch.writecommitgraph" || entry.key == "maintenance.auto";
  });
  if (const std::string real = inside.text("mainline-config"); !real.empty()) {
    std::string text = real;
    for (const auto& [key, value, subsection] : entries) text = with_git_setting(text, key, subsection, {value});
    memory.files.keep_copy("config", real);
    inside.replace("config", SideContent{text});
    memory.files.save();
  }
  for (const char* name : {"objects", "refs"}) inside.make_folder(name);
  inside.replace(view_mark, SideContent());
  inside.replace("mainline-config", std::nullopt);
  memory.refs.save();
  fs::remove(layout.state / "shown.v1");
}

}  // namespace

ViewMemory::ViewMemory(const ViewLayout& layout) : files(layout.state / "files.v1"), refs(layout.state / "refs.v1") {
  adopt_first_format(layout, *this);
}

Flow Exchange::shared_flow(const MirroredDirectory& directory) const {
  if (directory.prefix.empty()) return layout.direction ? Flow::inward : Flow::both;
  return directory.access == ViewAccess::write ? Flow::both : Flow::forced;
}

void Exchange::put_off(const std::string& name) {
  constexpr Timestamp suspect_lock_ms = 60'000;
  report.finished = false;
  const auto lock = outside.status(name + ".lock");
  if (!lock) return;
  report.held_up = fmt::format("git holds {}.lock", (layout.real / name).string());
  if (now() - (lock->changed_ns / 1'000'000) < suspect_lock_ms) return;
  tell(
      fmt::format("warning: {}, so a change that was made in the sandbox waits there. If no git is running, delete "
                  "that file.",
                  report.held_up));
}

bool can_have_view(const fs::path& common_dir) {
  return std::ranges::none_of(
      std::array{"HEAD", "config", "objects", "refs", "packed-refs", "logs"},
      [&](const char* name) { return entry_type(common_dir / name) == fs::file_type::symlink; });
}

bool is_view_in_use(const ViewLayout& layout) {
  const Fd mark(open(view_lock_file(layout).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  return fcntl(mark.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

Fd lock_for_exchange(const fs::path& real) {
  constexpr Timestamp patience_ms = 600'000;
  Fd directory = try_open_beneath(try_open_canonical(real), "", OpenAs::directory);
  const Timestamp started = now();
  while (directory && flock(directory.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (now() - started > patience_ms) throw system_error("lock " + real.string());
    wait_readable({}, 1);
  }
  return directory;
}

ExchangeReport exchange_view(const ViewLayout& layout, ViewMemory& memory, const ExchangeOptions& options) {
  const Fd lock = lock_for_exchange(layout.real);
  if (!lock || entry_type(layout.real / "HEAD") != fs::file_type::regular || !can_have_view(layout.real)) {
    return {.finished = false};
  }
  Exchange exchange{layout, memory, options,
                    Side(private_directory(layout.inside()), memory.inside, {true, options.patient, options.watched}),
                    Side(layout.real, memory.outside, {false, options.patient, options.watched})};
  const auto save = [&] {
    memory.refs.save();
    memory.files.save();
  };
  try {
    find_directories(exchange);
    clear_dead_locks(exchange);
    // Git writes objects before what names them, so they are looked for after that has been read.
    const std::string refs_digest = read_changed_refs(exchange);
    for (const MirroredDirectory& directory : exchange.directories) {
      if (!directory.is_linked()) mirror_objects(exchange, directory);
    }
    for (const MirroredDirectory& directory : exchange.directories) {
      mirror_settings(exchange, directory);
      mirror_files(exchange, directory);
    }
    for (const MirroredDirectory& directory : exchange.directories) {
      if (directory.inside_refs) mirror_refs(exchange, directory);
    }
    for (auto& [folder, hooks] : memory.hook_folders) mirror_hook_folder(exchange, folder, hooks);
    if (exchange.report.is_complete() && !exchange.moved_refs) memory.settled_refs = refs_digest;
  } catch (const std::exception&) {
    save();
    throw;
  }
  save();
  if (options.at_rest && exchange.report.is_complete()) {
    for (const MirroredDirectory& directory : exchange.directories) {
      if (!directory.is_linked()) clear_out_objects(exchange, directory);
    }
    memory.packs.clear();
  }
  return std::move(exchange.report);
}

}  // namespace banyan
