#include "direction/refs/plain_refs.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/time.h"
#include "git/config.h"
#include "git/repository.h"
#include "git/view/exchange.h"
#include "git/view/objects.h"
#include "git/view/ref_store.h"

namespace banyan {
namespace {

bool keeps_refs_in_files(const fs::path& common_dir) {
  return !entry_exists(common_dir / "reftable") && can_have_view(common_dir);
}

/// The packed refs, and the loose ones and logs at or beneath one name. It keeps the views' exchanges out.
class RefsAtName {
 public:
  RefsAtName(const fs::path& common_dir, const std::string& name)
      : lock_(lock_for_exchange(common_dir)), side_(common_dir, cache_, {.patient = true}) {
    if (!lock_ || !side_ || !keeps_refs_in_files(common_dir)) return;
    Digests files;
    for (const std::string& path : {name, "logs/" + name}) {
      const auto status = side_.status(path);
      if (!status && errno != ENOENT) return;
      if (status && !side_.collect("", {path, status->type}, SIZE_MAX, files)) return;
    }
    // A daemon that was killed may have left its lock, which this clears.
    side_.collect("", {name + ".lock", FileType::file}, SIZE_MAX, files);
    store = RefStore::read(side_, "", files, 0);
  }

  std::unique_ptr<RefStore> store;  // null if only git can read them

 private:
  Fd lock_;
  DigestCache cache_;
  Side side_;
};

std::string log_line_of(const RefMove& move) {
  return fmt::format("{:0>{}} {} Banyan <banyan@localhost> {} +0000\t{}\n", move.from, move.to.size(), move.to,
                     now() / 1000, move.reason);
}

/// As git does, only if it is there.
void append_to_head_log(const fs::path& git_dir, const std::string& line) {
  const Fd logs = try_open_canonical(git_dir / "logs");
  const Fd log(openat(logs.get(), "HEAD", O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (log && status_of(log).type == FileType::file) write_all(log.get(), line);
}

/// It may still be on its way out of a view.
bool has_object(const fs::path& common_dir, const std::string& id) {
  return ObjectFinder(common_dir / "objects", id.size() / 2, true).has(id);
}

bool is_at_or_beneath(std::string_view ref, std::string_view name) {
  return ref.starts_with(name) && (ref.size() == name.size() || ref[name.size()] == '/');
}

}  // namespace

std::optional<Refs> plain_refs_at(const fs::path& common_dir, const std::string& name) {
  const RefsAtName all(common_dir, name);
  if (!all.store) return std::nullopt;
  Refs refs = std::move(all.store->refs);
  std::erase_if(refs, [&](const auto& ref) { return !is_at_or_beneath(ref.first, name); });
  if (!std::ranges::all_of(refs, [](const auto& ref) { return is_object_id(ref.second); })) return std::nullopt;
  return refs;
}

bool try_create_plain_ref(const fs::path& common_dir, const std::string& name, const std::string& commit) {
  const RefsAtName all(common_dir, name);
  const auto is_in_the_way = [&](const auto& ref) {
    return is_at_or_beneath(ref.first, name) || is_at_or_beneath(name, ref.first);
  };
  if (!all.store || std::ranges::any_of(all.store->refs, is_in_the_way)) return false;
  if (!has_object(common_dir, commit)) return false;
  RefEdit edit{name, commit};
  if (name.starts_with("refs/heads/") && entry_exists(common_dir / "logs"))
    edit.log = log_line_of({name, "", commit, "branch: Created from " + commit});
  return all.store->write({edit}).empty();
}

bool try_move_plain_ref(const fs::path& common_dir, const RefMove& move) {
  const RefsAtName all(common_dir, move.name);
  if (!all.store || value_of(all.store->refs, move.name) != move.from) return false;
  if (!has_object(common_dir, move.to)) return false;
  const auto log = all.store->log(move.name);
  if (!log) return false;
  RefEdit edit{move.name, move.to};
  if (entry_exists(common_dir / "logs")) edit.log = *log + log_line_of(move);
  if (!all.store->write({edit}).empty()) return false;
  if (!move.git_dir.empty() && trim(read_git_file(move.git_dir / "HEAD")) == "ref: " + move.name)
    append_to_head_log(move.git_dir, log_line_of(move));
  return true;
}

bool try_set_orig_head(const Repository& repository, const std::string& commit) {
  const Fd lock = lock_for_exchange(repository.common_dir);
  if (!lock || !keeps_refs_in_files(repository.common_dir)) return false;
  DigestCache unused;
  Side side(repository.common_dir, unused, {.patient = true});
  const std::string name = (repository.git_dir / "ORIG_HEAD").lexically_relative(repository.common_dir);
  return side.put(name, side.digest(name),
                  SideContent{commit + '\n', FileType::file, status_of(side.folder("")).mode & 0666U});
}

bool try_delete_plain_ref(const fs::path& common_dir, const std::string& name, const std::string& commit) {
  const RefsAtName all(common_dir, name);
  // A git that is packing the refs would bring it back.
  if (!all.store || value_of(all.store->refs, name) != commit || entry_exists(common_dir / "packed-refs.lock"))
    return false;
  return all.store->write({{name, "", ""}}).empty();
}

bool may_be_checked_out(const fs::path& common_dir, const std::string& name) {
  std::vector<fs::path> git_dirs = entries_of_type(common_dir / "worktrees", fs::file_type::directory);
  git_dirs.push_back(common_dir);
  return !keeps_refs_in_files(common_dir) || std::ranges::any_of(git_dirs, [&](const fs::path& git_dir) {
    const std::string head(trim(read_git_file(git_dir / "HEAD")));
    return !is_ref_value(head) || head == "ref: " + name;
  });
}

}  // namespace banyan
