#include "turn/guard/control.h"

#include <fmt/format.h>

#include <sys/stat.h>
#include <cerrno>

#include "base/scope_exit.h"
#include "checkpoint/packing.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::uint64_t control_version_format = 1;
constexpr std::uint64_t largest_control = 2'000'000;

ControlVersion control_in(const Fd& folder, const std::string& name) {
  const auto status = folder ? try_status(folder, name) : std::nullopt;
  if (!status || status->type == FileType::special) return {};
  if (status->type == FileType::directory) return {EntryKind::directory};
  if (status->type == FileType::link) return {EntryKind::link, 0, try_read_link(folder, name).value_or("")};
  const bool too_large = status->size > largest_control;
  const Fd file = too_large ? Fd() : try_open_beneath(folder, name, OpenAs::input);
  if (!file || status_of(file).type != FileType::file) {
    return {too_large ? EntryKind::too_large : EntryKind::unreadable, status->mode,
            fmt::format("{} {}", status->inode, status->changed_ns)};
  }
  std::string bytes(status->size, '\0');
  bytes.resize(read_at(file, 0, bytes));
  return {EntryKind::file, status->mode, std::move(bytes)};
}

Fd make_control_folder(const fs::path& folder) {
  if (Fd found = try_open_canonical(folder)) return found;
  if (errno != ENOENT) throw system_error("open " + folder.string());
  const Fd above = make_control_folder(folder.parent_path());
  if (!try_create_directory(above, folder.filename(), status_of(above).mode)) {
    throw system_error("create " + folder.string());
  }
  return open_canonical(folder);
}

bool try_write_control(const Fd& folder, const std::string& name, const ControlVersion& version) {
  if (version.is_link()) return try_create_link(folder, name, version.bytes);
  const Fd file = try_create_file(folder, name);
  if (!file) return false;
  write_all(file.get(), version.bytes);
  set_mode(file, version.mode & ACCESSPERMS);
  return try_sync(file);
}

}  // namespace

bool ControlVersion::operator==(const ControlVersion& other) const {
  return kind == other.kind && (mode & S_IXUSR) == (other.mode & S_IXUSR) && bytes == other.bytes;
}

std::string pack_control_version(const ControlVersion& version) {
  Packer output(control_version_format);
  return output.number(static_cast<std::uint64_t>(version.kind)).number(version.mode).text(version.bytes).bytes();
}

ControlVersion unpack_control_version(std::string_view packed) {
  Unpacker input(packed, control_version_format);
  return {static_cast<EntryKind>(input.number()), static_cast<std::uint32_t>(input.number()),
          std::string(input.text())};
}

std::vector<fs::path> paths_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code none;
  for (fs::directory_iterator entry(folder, none); !none && entry != fs::directory_iterator(); entry.increment(none)) {
    paths.push_back(entry->path());
  }
  return paths;
}

ControlVersion read_control(const fs::path& path) {
  return control_in(try_open_canonical(path.parent_path()), path.filename());
}

bool replace_control(const fs::path& path, const ControlVersion& from, const ControlVersion& to) {
  if (read_control(path) != from) return false;
  const Fd folder = make_control_folder(path.parent_path());
  const std::string name = path.filename();
  const std::string draft = draft_name();
  const ScopeExit tidy([&] { try_remove(folder, draft, FileType::file); });
  if (to.exists() && !try_write_control(folder, draft, to)) throw system_error("write " + path.string());
  // Again, since syncing the draft takes long enough for an editor to save.
  if (control_in(folder, name) != from) return false;
  if (!(to.exists() ? try_replace(folder, draft, folder, name) : try_remove(folder, name, FileType::file))) {
    throw system_error("replace " + path.string());
  }
  return true;
}

}  // namespace banyan
