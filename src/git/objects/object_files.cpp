#include "git/objects/object_files.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "base/time.h"
#include "git/binary_reader.h"
#include "git/objects/deflate.h"
#include "git/objects/id_hasher.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::size_t most_open_packs = 64;

std::string object_header(ObjectType type, std::size_t size) {
  return fmt::format("{} {}{}", name_of(type), size, '\0');
}

std::string id_of_object(const GitObject& object, std::size_t id_size) {
  return hex_of(IdHasher(id_size).add(object_header(object.type, object.bytes.size())).add(object.bytes).finish());
}

Fd open_regular_file(const Fd& folder, const std::string& name) {
  Fd file = try_open_beneath(folder, name, OpenAs::input);
  return file && status_of(file).type == FileType::file ? std::move(file) : Fd();
}

std::optional<GitObject> read_loose_object(const Fd& file) {
  constexpr std::size_t zlib_header_size = 2;
  if (!file || status_of(file).size > largest_packed_content) return std::nullopt;
  const std::string stream = read_all(file.get());
  // Its first bytes tell the size of the whole.
  std::string start(32, '\0');
  uLongf filled = start.size();
  uncompress(reinterpret_cast<Bytef*>(start.data()), &filled, reinterpret_cast<const Bytef*>(stream.data()),
             stream.size());
  for (const ObjectType type : {ObjectType::commit, ObjectType::tree, ObjectType::blob, ObjectType::tag}) {
    if (!start.starts_with(name_of(type))) continue;
    const auto size = static_cast<std::size_t>(leading_number(start.substr(name_of(type).size() + 1)));
    const std::size_t header_size = object_header(type, size).size();
    if (size > largest_packed_content) break;
    if (auto whole = inflated(std::string_view(stream).substr(zlib_header_size), header_size + size))
      return GitObject{type, std::move(whole->erase(0, header_size))};
  }
  return std::nullopt;
}

std::string loose_form_of(const GitObject& object) {
  const std::string whole = object_header(object.type, object.bytes.size()) + object.bytes;
  uLongf size = compressBound(whole.size());
  std::string stream(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(whole.data()),
                whole.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  stream.resize(size);
  return stream;
}

std::string loose_name_of(const std::string& id) { return id.substr(0, 2) + '/' + id.substr(2); }

}  // namespace

std::string_view name_of(ObjectType type) {
  constexpr auto names = std::to_array<std::string_view>({"commit", "tree", "blob", "tag"});
  return names.at(static_cast<std::size_t>(type) - 1);
}

Fd ObjectFiles::folder() const { return try_open_canonical(common_dir_ / "objects"); }

std::optional<GitObject> ObjectFiles::read(const std::string& id) {
  auto object = read_stored(id);
  return object && object->type == ObjectType::commit && may_replace_objects() ? std::nullopt : object;
}

std::optional<GitObject> ObjectFiles::read_stored(const std::string& id) {
  auto object = read_loose_object(open_regular_file(folder(), loose_name_of(id)));
  if (!object) object = read_packed(id);
  return object && id_of_object(*object, id.size() / 2) == id ? object : std::nullopt;
}

std::optional<GitObject> ObjectFiles::read_packed(const std::string& id) {
  const std::lock_guard lock(mutex_);
  const std::string raw = raw_id(id);
  const auto unpack = [&](const Pack& pack) {
    const auto offset = pack.index.find(raw);
    return offset ? unpack_object(pack.file, *offset, &pack.index) : std::nullopt;
  };
  for (const Pack& pack : packs_) {
    if (auto object = unpack(pack)) return object;
  }
  const Fd all = try_open_beneath(folder(), "pack", OpenAs::directory);
  for (const auto& [name, type] : all ? list_entries(all) : std::vector<DirectoryEntry>()) {
    if (!name.ends_with(".idx") || std::ranges::count(packs_, name, &Pack::name) > 0) continue;
    if (packs_.size() == most_open_packs) break;
    Fd index = open_regular_file(all, name);
    Fd file = open_regular_file(all, fs::path(name).replace_extension(".pack"));
    if (!index || !file) continue;
    packs_.push_back({name, std::move(file), PackIndex(std::move(index), raw.size())});
    if (auto object = unpack(packs_.back())) return object;
  }
  return std::nullopt;
}

/// `git replace` makes git see another commit in the place of one.
bool ObjectFiles::may_replace_objects() {
  const std::lock_guard lock(mutex_);
  if (!may_replace_) {
    may_replace_ =
        entry_exists(common_dir_ / "refs/replace") || entry_exists(common_dir_ / "reftable") ||
        entry_exists(common_dir_ / "info/grafts") ||
        read_file(common_dir_ / "packed-refs", 1 << 30).value_or("").find(" refs/replace/") != std::string::npos;
  }
  return *may_replace_;
}

std::optional<std::string> ObjectFiles::write(const GitObject& object, std::size_t id_size) {
  std::string id = id_of_object(object, id_size);
  const Fd objects = folder();
  if (!objects) return std::nullopt;
  if (read_stored(id)) {
    // A new date keeps `git gc` from taking it.
    if (const Fd loose = open_regular_file(objects, loose_name_of(id))) set_modified(loose, now() * 1'000'000);
    return id;
  }
  const std::string draft = "tmp_obj_" + new_id('t');
  const Fd file = try_create_file(objects, draft);
  if (!file) return std::nullopt;
  const ScopeExit discard([&] { try_remove(objects, draft, FileType::file); });
  write_all(file.get(), loose_form_of(object));
  // The folder shows the user's umask and `core.sharedRepository`.
  const mode_t mode = status_of(objects).mode & 0777U;
  set_mode(file, mode & 0444U);
  try_create_directory(objects, id.substr(0, 2), mode);
  const Fd place = try_open_beneath(objects, id.substr(0, 2), OpenAs::directory);
  return try_replace(objects, draft, place, id.substr(2)) ? std::optional(id) : std::nullopt;
}

}  // namespace banyan
