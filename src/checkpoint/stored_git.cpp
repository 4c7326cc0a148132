#include "checkpoint/stored_git.h"

#include <algorithm>
#include <ranges>

#include "git/binary_reader.h"
#include "git/objects/id_hasher.h"
#include "git/repository.h"

namespace banyan {

fs::path StoredGit::directory_around(const fs::path& path) const {
  for (const auto& [directory, tree] : std::views::reverse(checkpoint_->git_trees)) {
    if (is_within(path, directory)) return directory;
  }
  return {};
}

StoredEntry StoredGit::entry(const fs::path& path) const {
  const fs::path directory = directory_around(path);
  if (directory.empty()) return {};
  StoredEntry top{.kind = EntryKind::directory, .id = stored_id(checkpoint_->git_trees.at(directory))};
  return path == directory ? top : trees_->find(top, path.native().substr(directory.native().size() + 1));
}

bool StoredGit::shows_nothing_at(const fs::path& path) const {
  if (!directory_around(path).empty()) return entry(path).kind == EntryKind::absent;
  const CapturedRoot* root = checkpoint_->root_around(path);
  return root != nullptr && root->path != path &&
         trees_->find(top_entry(*root), path.lexically_relative(root->path).native()).kind == EntryKind::absent;
}

std::string StoredGit::text(const fs::path& path) const {
  const StoredEntry file = entry(path);
  return file.kind == EntryKind::file ? trees_->objects().read(file.id) : "";
}

void StoredGit::for_each_beneath(const fs::path& directory, const Visitor& visit) const {
  for_each_difference(*trees_, entry(directory), {}, [&](const std::string& path, const StoredEntry& own, const auto&) {
    return visit(directory / path, own);
  });
}

void StoredGit::for_each_difference_from(const StoredGit& other, const fs::path& directory,
                                         const PairVisitor& visit) const {
  for_each_difference(*trees_, entry(directory), other.entry(directory),
                      [&](const std::string& path, const StoredEntry& own, const StoredEntry& there) {
                        return visit(directory / path, own, there);
                      });
}

StoredObjects::StoredObjects(const StoredGit& files, fs::path objects, std::size_t id_size, const StoredGit& intact)
    : files_(files), intact_(intact), objects_(std::move(objects)), id_size_(id_size) {}

bool StoredObjects::has(std::string_view id) {
  return is_object_id(id) &&
         (files_.entry(objects_ / id.substr(0, 2) / id.substr(2)).kind == EntryKind::file || is_packed(raw_id(id)));
}

std::string StoredObjects::ids_in_pack(const StoredGit& files, const fs::path& index) const {
  constexpr std::size_t count_offset = 8 + (255 * 4);
  const std::string bytes = files.text(index);
  if (bytes.size() < count_offset + 4 || !bytes.starts_with("\377tOc")) return {};
  BinaryReader input(std::string_view(bytes).substr(count_offset), "pack index");
  const std::uint64_t size = input.big_endian(4) * id_size_;
  return size <= input.rest().size() ? std::string(input.take(size)) : "";
}

bool StoredObjects::is_packed(std::string_view raw_id) {
  if (!packed_) {
    packed_.emplace();
    const auto is_sound = [&](const fs::path& path) {
      const StoredEntry own = files_.entry(path);
      const StoredEntry intact = intact_.entry(path);
      return own.kind == EntryKind::file && (intact.kind != EntryKind::file || intact.id == own.id);
    };
    files_.for_each_beneath(objects_ / "pack", [&](const fs::path& path, const StoredEntry&) {
      if (path.extension() == ".idx" && is_sound(path) && is_sound(fs::path(path).replace_extension(".pack"))) {
        packed_->push_back(ids_in_pack(files_, path));
      }
      return false;
    });
  }
  return std::ranges::any_of(*packed_, [&](std::string_view ids) {
    return std::ranges::binary_search(std::views::iota(0U, static_cast<unsigned>(ids.size() / id_size_)), raw_id, {},
                                      [&](std::size_t rank) { return ids.substr(rank * id_size_, id_size_); });
  });
}

std::vector<fs::path> StoredObjects::missing_files() {
  std::vector<fs::path> missing;
  std::set<fs::path> packs;  // without their extensions
  intact_.for_each_difference_from(files_, objects_, [&](const fs::path& path, const auto& was, const auto& is) {
    if (was.kind != EntryKind::file || (is.kind == EntryKind::file && was.id == is.id))
      return was.kind == EntryKind::directory;
    const std::string folder = path.parent_path().filename();
    if (folder == "pack") {
      if (path.extension() == ".pack" || path.extension() == ".idx") packs.insert(fs::path(path).replace_extension());
      // These say how to read a pack that may have outlived them.
      const bool describes_pack = path.extension() == ".promisor" || path.extension() == ".mtimes";
      if (describes_pack && is.kind == EntryKind::absent &&
          files_.entry(fs::path(path).replace_extension(".pack")).kind == EntryKind::file) {
        missing.push_back(path);
      }
    } else if (const std::string id = folder + path.filename().native(); is_object_id(id)) {
      if (is.kind != EntryKind::absent || !has(id)) missing.push_back(path);
    } else if (path.filename() == "alternates") {
      missing.push_back(path);
    }
    return false;
  });
  for (const fs::path& pack : packs) {
    const std::string ids = ids_in_pack(intact_, pack.native() + ".idx");
    std::string_view rest = ids;
    while (!rest.empty() && (is_packed(rest.substr(0, id_size_)) || has(hex_of(rest.substr(0, id_size_))))) {
      rest.remove_prefix(id_size_);
    }
    if (rest.empty()) continue;
    for (const char* extension : {".pack", ".idx", ".promisor", ".mtimes", ".keep"}) {
      if (intact_.entry(pack.native() + extension).kind == EntryKind::file)
        missing.emplace_back(pack.native() + extension);
    }
  }
  return missing;
}

}  // namespace banyan
