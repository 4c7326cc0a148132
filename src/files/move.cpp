#include "files/writer.h"

#include <fmt/format.h>

#include <cerrno>

#include "base/scope_exit.h"

namespace banyan {
namespace {

Error already_exists(const Location& to) {
  return {ErrorKind::refused, to.label() + " already exists",
          "Give the full new path, with the file's name. To replace what is there, remove it first."};
}

void remove_copied(const Tree& tree, const std::string& copy) {
  try {
    tree.remove();
  } catch (const Error& error) {
    throw Error(error.kind(), error.what(),
                fmt::format("Some files may be gone already. All were copied to {}.", copy));
  }
}

}  // namespace

void FileWriter::move(const Location& from, const Location& to, mode_t umask) {
  const auto lock = paths_.lock({from.path(), to.path()});
  const Tree tree(from);
  if (to.status()) throw already_exists(to);
  if (is_within(to.path(), from.path())) {
    throw Error(ErrorKind::refused, fmt::format("cannot move {} into itself", from.label()),
                "Choose a path outside it.");
  }
  const auto failure = [&] {
    return errno == EEXIST ? already_exists(to) : system_error(fmt::format("move {} to {}", from.label(), to.label()));
  };
  const Fd directory = to.make_parent(umask);
  if (try_rename(tree.parent(), from.name(), directory, to.name())) return;
  if (errno != EXDEV) throw failure();

  tree.require_removable();
  const std::string draft = draft_name();
  tree.copy_to(directory, draft);
  const ScopeExit undo([&] { discard(directory, draft); });
  if (!try_rename(directory, draft, directory, to.name()) || !try_sync(directory)) throw failure();
  remove_copied(tree, to.label());
}

Removed FileWriter::remove(const Location& location) {
  const auto lock = paths_.lock({location.path()});
  const Tree tree(location);
  tree.require_removable();
  Removed removed{tree.type(), tree.file_count(), copies_.keep(tree)};
  remove_copied(tree, removed.copy);
  return removed;
}

}  // namespace banyan
