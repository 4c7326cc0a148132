#include "git/view/agreement.h"

#include <fcntl.h>

#include <set>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t largest_agreement = 1 << 30;
constexpr std::string_view copy_suffix = " copy";

/// Not synced, like the refs and the index that it describes.
void write_unsynced(const fs::path& file, std::string_view bytes) {
  const fs::path draft = file.parent_path() / "draft";
  write_all(open_file(draft, O_WRONLY | O_CREAT | O_TRUNC).get(), bytes);
  fs::rename(draft, file);
}

}  // namespace

Agreement::Agreement(fs::path file) : file_(std::move(file)) {
  const std::string text = read_file(file_, largest_agreement).value_or("");
  const auto fields = split(text, '\0');
  if (fields.size() % 3 != 1 || fields.back() != "end") return;
  for (std::size_t at = 0; at + 1 < fields.size(); at += 3) {
    entries_.emplace_hint(entries_.end(), fields[at], Agreed{std::string(fields[at + 1]), std::string(fields[at + 2])});
  }
}

Agreed Agreement::of(const std::string& name) const {
  const auto found = entries_.find(name);
  return found != entries_.end() ? found->second : Agreed();
}

void Agreement::set(const std::string& name, Agreed agreed) {
  if (of(name) == agreed) return;
  changed_ = true;
  if (agreed == Agreed()) {
    entries_.erase(name);
  } else {
    entries_[name] = std::move(agreed);
  }
}

std::vector<std::string> Agreement::names_in(const std::string& prefix) const {
  std::vector<std::string> names;
  for (auto at = entries_.lower_bound(prefix); at != entries_.end() && at->first.starts_with(prefix); ++at) {
    names.push_back(at->first.substr(prefix.size()));
  }
  return names;
}

void Agreement::forget(const std::string& prefix) {
  for (const std::string& name : names_in(prefix)) set(prefix + name, "");
}

// Named by their digests, so that the saved agreement always names whole ones.
void Agreement::keep_copy(const std::string& name, const std::string& bytes) {
  const std::string digest = digest_of({bytes});
  if (!entry_exists(copies() / digest)) write_unsynced(private_directory(copies()) / digest, bytes);
  set(name + std::string(copy_suffix), digest);
}

std::optional<std::string> Agreement::copy_of(const std::string& name) const {
  const std::string digest = of(name + std::string(copy_suffix)).outside;
  auto bytes = digest.empty() ? std::nullopt : read_file(copies() / digest, largest_agreement);
  return bytes && digest_of({*bytes}) == digest ? bytes : std::nullopt;
}

void Agreement::save() {
  if (!changed_) return;
  std::string text;
  std::set<std::string> needed;
  for (const auto& [name, agreed] : entries_) {
    for (const std::string* field : {&name, &agreed.inside, &agreed.outside}) text.append(*field).push_back('\0');
    if (name.ends_with(copy_suffix)) needed.insert(agreed.outside);
  }
  write_unsynced(file_, text + "end");
  changed_ = false;
  std::error_code none;
  for (const fs::path& copy : std::vector<fs::path>(fs::directory_iterator(copies(), none), {})) {
    if (!needed.contains(copy.filename())) fs::remove(copy, none);
  }
}

}  // namespace banyan
