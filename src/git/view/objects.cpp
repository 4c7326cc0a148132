#include "git/view/objects.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "git/config.h"
#include "git/objects/id_hasher.h"
#include "git/repository.h"

namespace banyan {
namespace {

constexpr std::size_t most_alternates = 64;
constexpr std::size_t object_piece_size = 1 << 16;
// Git prunes files that are named so.
constexpr const char* object_draft = "tmp_obj_banyan";
constexpr const char* pack_draft = "tmp_pack_banyan.pack";
constexpr const char* pack_index_draft = "tmp_idx_banyan.idx";

bool is_lfs_object(const Fd& file, const std::string& id) {
  IdHasher hasher(SHA256_DIGEST_LENGTH);
  std::string piece(object_piece_size, '\0');
  std::uint64_t offset = 0;
  for (std::size_t size = piece.size(); size > 0; offset += size) {
    size = read_at(file, offset, piece);
    hasher.add({piece.data(), size});
  }
  return hasher.finish() == raw_id(id);
}

bool is_loose_object(const Fd& file, const std::string& id) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const ScopeExit end([&] { inflateEnd(&stream); });
  IdHasher hasher(id.size() / 2);
  std::string input(object_piece_size, '\0');
  std::string output(object_piece_size, '\0');
  int result = Z_OK;
  while (result == Z_OK) {
    if (stream.avail_in == 0) {
      stream.avail_in = read_at(file, stream.total_in, input);
      stream.next_in = reinterpret_cast<Bytef*>(input.data());
    }
    stream.avail_out = output.size();
    stream.next_out = reinterpret_cast<Bytef*>(output.data());
    result = inflate(&stream, Z_NO_FLUSH);
    hasher.add({output.data(), output.size() - stream.avail_out});
  }
  return result == Z_STREAM_END && stream.total_in == status_of(file).size && hasher.finish() == raw_id(id);
}

std::vector<std::string> two_letter_folders(const Side& side, const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& [name, type] : side.list(folder)) {
    if (type == FileType::directory && name.size() == 2) names.push_back(name);
  }
  return names;
}

class ObjectCopier {
 public:
  explicit ObjectCopier(const ObjectTransfer& transfer) : job_(transfer) {}

  void copy_all() {
    // In this order, an object that is being packed is seen at least once.
    ObjectFinder present(job_.to.path() / job_.target / "objects", job_.id_size, false);
    for (const std::string& start : two_letter_folders(job_.from, job_.source + "objects/")) {
      for (const auto& [rest, type] : job_.from.list(job_.source + "objects/" + start)) {
        const std::string id = start + rest;
        if (!is_object_id(id) || id.size() != 2 * job_.id_size || present.has(id)) continue;
        copy_checked("objects/" + start + '/', rest, [&](const Fd& copy) { return is_loose_object(copy, id); });
      }
    }
    for (const auto& [name, type] : job_.from.list(job_.source + "objects/pack")) {
      if (name.ends_with(".idx") && !name.starts_with('.') && !name.starts_with("tmp_")) {
        copy_pack(name.substr(0, name.size() - 4));
      }
    }
  }

  void copy_large_file(const std::string& path) {
    const std::string id = path.substr(path.rfind('/') + 1);
    if (job_.to.status(job_.target + path)) return;
    copy_checked(path.substr(0, path.size() - id.size()), id, [&](const Fd& copy) { return is_lfs_object(copy, id); });
  }

 private:
  /// False if it has gone, or is no file.
  bool write_draft(const std::string& name, const Fd& folder, const char* draft) const {
    const fs::path path = job_.source + name;
    if (!job_.from.has(path, FileType::file)) return false;
    const Fd original = try_open_beneath(job_.from.folder(path.parent_path()), path.filename(), OpenAs::input);
    if (!original || status_of(original).type != FileType::file) return false;
    try_remove(folder, draft, FileType::file);
    const Fd copy = try_create_file(folder, draft);
    const bool is_pack = name.ends_with(".pack");
    if (!copy || !try_copy_content(original, copy) || (is_pack && !try_sync(copy))) throw failure();
    set_mode(copy, (status_of(original).mode & (name.starts_with("lfs") ? 0666U : 0444U)) | 0400U);
    // The time tells whose commit it is.
    set_modified(copy, status_of(original).modified_ns);
    return true;
  }

  void publish(const Fd& folder, const char* draft, const Fd& place, const std::string& name) const {
    if (!try_rename(folder, draft, place, name) && errno != EEXIST) throw failure();
  }

  Error failure() const { return system_error("write an object in " + (job_.to.path() / job_.target).string()); }

  void copy_checked(const std::string& place, const std::string& name, const std::function<bool(const Fd&)>& is_sound) {
    const Fd folder = job_.to.make_folder(job_.target + (place.starts_with("lfs") ? "lfs/tmp" : "objects"));
    const ScopeExit discard([&] { try_remove(folder, object_draft, FileType::file); });
    if (!write_draft(place + name, folder, object_draft)) return;
    if (job_.to.is_private() || is_sound(try_open_beneath(folder, object_draft, OpenAs::input))) {
      publish(folder, object_draft, job_.to.make_folder(job_.target + place), name);
    }
  }

  void copy_pack(const std::string& name) {
    const std::string stem = "objects/pack/" + name;
    const std::string key = job_.from.path() / (job_.source + stem);
    const auto has_part = [&](const Side& side, const std::string& prefix, const char* extension) {
      return side.has(prefix + stem + extension, FileType::file);
    };
    const bool promised = has_part(job_.from, job_.source, ".promisor");
    if (has_part(job_.to, job_.target, ".idx")) {
      // Git may mark a pack only after it has indexed it.
      if (promised) try_create_file(job_.to.folder(job_.target + "objects/pack"), name + ".promisor");
      job_.packs.insert(key);
    }
    if (job_.packs.contains(key)) return;
    const Fd folder = job_.to.make_folder(job_.target + "objects/pack");
    const ScopeExit discard([&] {
      for (const char* draft : {pack_draft, pack_index_draft}) try_remove(folder, draft, FileType::file);
    });
    if (!write_draft(stem + ".pack", folder, pack_draft)) return;
    if (job_.to.is_private() && !write_draft(stem + ".idx", folder, pack_index_draft)) return;
    const std::string true_name = job_.to.is_private() ? name : index_draft(folder);
    publish(folder, pack_draft, folder, true_name + ".pack");
    if (promised) try_create_file(folder, true_name + ".promisor");
    publish(folder, pack_index_draft, folder, true_name + ".idx");
    job_.packs.insert(key);
  }

  /// Returns the pack's name. Its own index could claim any object.
  std::string index_draft(const Fd& folder) const {
    try_remove(folder, pack_index_draft, FileType::file);
    const fs::path git_dir = normal_path(job_.to.path() / job_.target);
    const fs::path packs = git_dir / "objects/pack";
    const std::string output =
        job_.git(git_dir).run({"index-pack", "--no-rev-index", "-o", packs / pack_index_draft, packs / pack_draft},
                              {.timeout = std::chrono::hours(2)});
    if (!is_object_id(trim(output))) throw Error(ErrorKind::failed, "git did not name a pack");
    return "pack-" + std::string(trim(output));
  }

  const ObjectTransfer& job_;
};

}  // namespace

std::vector<fs::path> alternates_of(const fs::path& objects) {
  std::vector<fs::path> folders;
  const std::string text = read_git_file(objects / "info/alternates");
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty() && !line.starts_with('#')) folders.push_back(normal_path(objects / line));
  }
  return folders;
}

ObjectFinder::ObjectFinder(const fs::path& objects, std::size_t id_size, bool with_alternates)
    : folders_{objects}, id_size_(id_size), with_alternates_(with_alternates) {}

bool ObjectFinder::has(const std::string& id) {
  const auto is_loose_in = [&](const fs::path& folder) {
    return entry_exists(folder / id.substr(0, 2) / id.substr(2));
  };
  if (is_loose_in(folders_.front())) return true;
  if (!indexes_) {
    indexes_.emplace();
    for (std::size_t at = 0; at < std::min(folders_.size(), most_alternates); ++at) {
      std::error_code missing;
      const Fd top = try_open_canonical(fs::canonical(folders_[at], missing));
      const Fd packs = try_open_beneath(top, "pack", OpenAs::directory);
      for (const auto& [name, type] : packs ? list_entries(packs) : std::vector<DirectoryEntry>()) {
        if (type != FileType::file || !name.ends_with(".idx") || name == pack_index_draft) continue;
        if (Fd index = try_open_beneath(packs, name, OpenAs::input)) indexes_->emplace_back(std::move(index), id_size_);
      }
      if (with_alternates_) std::ranges::move(alternates_of(folders_[at]), std::back_inserter(folders_));
    }
  }
  const std::string raw = raw_id(id);
  return std::ranges::any_of(*indexes_, [&](const PackIndex& index) { return index.find(raw).has_value(); }) ||
         std::any_of(folders_.begin() + 1, folders_.end(), is_loose_in);
}

void copy_objects(const ObjectTransfer& transfer) { ObjectCopier(transfer).copy_all(); }

void copy_large_files(const ObjectTransfer& transfer) {
  for_each_large_file(transfer.from, transfer.source, [&](const std::string& path, FileType type) {
    if (type == FileType::file) ObjectCopier(transfer).copy_large_file(path);
  });
}

void for_each_large_file(const Side& side, const std::string& prefix,
                         const std::function<void(const std::string& path, FileType type)>& visit) {
  const std::string top = prefix + "lfs/objects/";
  for (const std::string& first : two_letter_folders(side, top)) {
    for (const std::string& second : two_letter_folders(side, top + first)) {
      const std::string folder = fmt::format("lfs/objects/{}/{}/", first, second);
      for (const auto& [id, type] : side.list(prefix + folder)) {
        if (is_object_id(id) && id.starts_with(first + second)) visit(folder + id, type);
      }
    }
  }
}

}  // namespace banyan
