#include "files/writer.h"

#include <fmt/format.h>

#include <cerrno>
#include <functional>

#include "base/scope_exit.h"
#include "base/text.h"
#include "files/text_file.h"

namespace banyan {
namespace {

constexpr std::uint64_t largest_rewritten_file = 32'000'000;
constexpr int rewrite_attempts = 3;

/// New content under a name of its own, beside the file that it is to become.
class Draft {
 public:
  Draft(const Fd& directory, const Location& target, std::string_view bytes)
      : file(try_create_file(directory, name)),
        discard_([this, &directory] { try_remove(directory, name, FileType::file); }) {
    if (!file) throw system_error("write " + target.label());
    try {
      write_all(file.get(), bytes);
    } catch (const Error& error) {
      throw Error(ErrorKind::failed, fmt::format("{} was left as it is: {}", target.label(), error.what()));
    }
  }

  const std::string name = draft_name();
  const Fd file;

 private:
  ScopeExit discard_;
};

/// False if another program created the file first.
bool create_new(const Location& file, std::string_view content, mode_t umask) {
  const Fd parent = file.make_parent(umask);
  const Draft draft(parent, file, content);
  set_mode(draft.file, 0666 & ~umask);
  if (try_sync(draft.file) && try_rename(parent, draft.name, parent, file.name())) return true;
  if (errno != EEXIST) throw system_error("write " + file.label());
  return false;
}

using Transform = std::function<EditedBytes(std::string_view)>;

/// Nothing if another program changed the file meanwhile.
std::optional<Written> try_rewrite(const Location& file, const Transform& transform, Copies& copies) {
  const Fd original = file.open_file();
  const FileStatus before = status_of(original);
  if (before.size > largest_rewritten_file) {
    throw Error(
        ErrorKind::refused,
        fmt::format("{} is over the limit of {} for changing a file", file.label(), human_size(largest_rewritten_file)),
        "Change it with run_command, or remove it first.");
  }
  const Fd parent = file.open_parent();
  // Renaming over the file would get round its mode.
  if (!may_write(parent, file.name())) {
    throw Error(ErrorKind::refused, system_error("write " + file.label()).what(),
                "If it is meant to change, make it writable first.");
  }
  const std::string old_bytes = read_all(original.get());
  EditedBytes result = transform(old_bytes);
  Written written{.changed = result.bytes != old_bytes, .size = result.bytes.size(), .lines = std::move(result.lines)};
  if (!written.changed) return written;

  written.copy = copies.keep(Tree(file));
  const Draft draft(parent, file, result.bytes);
  if (!copy_attributes(original, draft.file)) {
    written.notices.push_back(file.label() + " has a new owner or group, since only root could keep the former one.");
  }
  if (before.links > 1) written.notices.push_back("Other hard links to " + file.label() + " keep the former content.");
  if (!try_sync(draft.file)) throw system_error("write " + file.label());

  const auto current = try_status(parent, file.name());
  if (!current || !is_unchanged(before, *current)) return std::nullopt;
  if (!try_replace(parent, draft.name, parent, file.name())) throw system_error("write " + file.label());
  return written;
}

Written rewrite(const Location& file, const Transform& transform, Copies& copies) {
  for (int attempt = 0; attempt < rewrite_attempts; ++attempt) {
    if (auto written = try_rewrite(file, transform, copies)) return std::move(*written);
  }
  throw Error(ErrorKind::failed, file.label() + " keeps being changed by another program",
              "Try again when it is done.");
}

}  // namespace

Written FileWriter::write(const Location& file, std::string_view content, mode_t umask, std::string_view declared) {
  const auto in_form_of = [&](std::string_view bytes) {
    const TextFile present(bytes, declared);
    if (present.is_text() && !bytes.empty()) return EditedBytes{present.rewritten(content)};
    return EditedBytes{TextFile(content.empty() ? "" : first_bytes(declared), declared).rewritten(content)};
  };
  const auto lock = paths_.lock({file.path()});
  if (!file.status()) {
    const std::string bytes = in_form_of({}).bytes;
    if (create_new(file, bytes, umask)) return {.created = true, .size = bytes.size()};
  }
  return rewrite(file, in_form_of, copies_);
}

Written FileWriter::edit(const Location& file, const Edit& edit) {
  const auto lock = paths_.lock({file.path()});
  return rewrite(file, [&](std::string_view bytes) { return apply_edit(bytes, edit, file.label()); }, copies_);
}

Written FileWriter::transform(const Location& file, const std::function<std::string(std::string_view)>& change) {
  const auto lock = paths_.lock({file.path()});
  return rewrite(file, [&](std::string_view bytes) { return EditedBytes{change(bytes)}; }, copies_);
}

}  // namespace banyan
