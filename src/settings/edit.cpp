#include "settings/edit.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "settings/toml.h"
#include "settings/toml_edits.h"

namespace banyan {
namespace {

constexpr std::size_t settings_size_limit = 1 << 20;

/// The file that holds the settings, which need not exist. Dotfile managers link to it.
fs::path behind_links(fs::path file) {
  for (int links = 0; links < 40 && entry_type(file) == fs::file_type::symlink; ++links) {
    file = file.parent_path() / fs::read_symlink(file);
  }
  return file;
}

/// The file as it is on the disk, and then as it is to be saved.
struct EditedSettings {
  explicit EditedSettings(const Directories& directories)
      : file(behind_links(directories.settings_file())), text(read_file(file, settings_size_limit).value_or("")) {
    try {
      meaning = parse_toml(text);
    } catch (const toml::parse_error& error) {
      throw Error(ErrorKind::failed,
                  fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()),
                  "The file must be TOML, saved as UTF-8.");
    }
  }

  bool text_has_meaning() const {
    try {
      return parse_toml(text) == meaning;
    } catch (const toml::parse_error&) {
      return false;
    }
  }

  void save(const std::string& changed_key) const {
    if (text.size() > settings_size_limit || !text_has_meaning()) {
      throw Error(ErrorKind::failed,
                  fmt::format("cannot change {} in {} and keep the rest", changed_key, file.string()),
                  "The file is as it was. Make the change in an editor.");
    }
    const bool exists = entry_exists(file);
    const auto mode = exists ? fs::status(file).permissions() : fs::perms::owner_read | fs::perms::owner_write;
    if (exists && (!may_write(file) || (mode & fs::perms::owner_write) == fs::perms::none)) {
      throw Error(ErrorKind::refused, file.string() + " is read-only",
                  fmt::format("Make it writable, or change {} in whatever generates the file.", changed_key));
    }
    replace_file(file, text, static_cast<mode_t>(mode));
  }

  fs::path file;
  std::string text;
  toml::table meaning;  // is changed beside `text`, to check that by
};

/// One list in the file. One that is missing counts as empty.
class ListInFile {
 public:
  ListInFile(const Directories& directories, const ListSetting& list) : settings_(directories), key_(list.key) {
    if (!list.workspace.empty()) path_ = {"workspaces", list.workspace};
    // Settings reads a quoted "sandbox.read" as the same key.
    if (table_at(path_).contains(key_)) {
      path_.push_back(key_);
    } else {
      for (const auto part : split(key_, '.')) path_.emplace_back(part);
    }
    toml::table& table = table_at({path_.begin(), path_.end() - 1});
    array_ = table.emplace<toml::array>(path_.back()).first->second.as_array();
    if (array_ == nullptr || (!array_->empty() && !array_->is_homogeneous<std::string>())) throw not_a_list();
  }

  std::vector<std::string> values() const {
    std::vector<std::string> values;
    for (const auto& item : *array_) values.push_back(item.ref<std::string>());
    return values;
  }

  void add(const std::string& value) {
    settings_.text = with_toml_item(settings_.text, path_, value);
    array_->push_back(value);
  }

  void remove(std::size_t index) {
    settings_.text = without_toml_item(settings_.text, path_, index);
    array_->erase(array_->begin() + index);
  }

  void save() const { settings_.save(key_); }

 private:
  toml::table& table_at(const TomlPath& path) {
    toml::table* table = &settings_.meaning;
    for (const std::string& name : path) {
      table = table->emplace<toml::table>(name).first->second.as_table();
      if (table == nullptr) throw not_a_list();
    }
    return *table;
  }

  Error not_a_list() const {
    return {ErrorKind::failed, fmt::format("{}: {} must be a list of strings", settings_.file.string(), key_)};
  }

  EditedSettings settings_;
  std::string key_;
  TomlPath path_;
  toml::array* array_ = nullptr;
};

/// Keeps two changes at once from losing one.
Fd lock_settings(const Directories& directories) {
  Fd folder = open_file(private_directory(directories.config), O_RDONLY | O_DIRECTORY);
  if (flock(folder.get(), LOCK_EX) != 0) throw system_error("lock " + directories.config.string());
  return folder;
}

}  // namespace

std::vector<std::string> values_in(const Directories& directories, const ListSetting& list) {
  return ListInFile(directories, list).values();
}

bool add_to_list(const Directories& directories, const ListSetting& list, const std::string& value) {
  if (valid_utf8(value) != value) throw Error(ErrorKind::usage, "a setting must be UTF-8: " + valid_utf8(value));
  const Fd lock = lock_settings(directories);
  ListInFile file(directories, list);
  if (std::ranges::count(file.values(), value) > 0) return false;
  file.add(value);
  file.save();
  return true;
}

bool remove_from_list(const Directories& directories, const ListSetting& list, const std::string& value) {
  const Fd lock = lock_settings(directories);
  ListInFile file(directories, list);
  const auto values = file.values();
  if (std::ranges::count(values, value) == 0) return false;
  for (std::size_t index = values.size(); index-- > 0;) {
    if (values[index] == value) file.remove(index);
  }
  file.save();
  return true;
}

void rename_workspace_settings(const Directories& directories, const std::string& old_name,
                               const std::string& new_name) {
  const Fd lock = lock_settings(directories);
  EditedSettings settings(directories);
  toml::table* tables = settings.meaning["workspaces"].as_table();
  if (tables == nullptr || !tables->contains(old_name) || old_name == new_name) return;
  if (tables->contains(new_name)) {
    throw Error(ErrorKind::refused, fmt::format("{} has a table for {} already", settings.file.string(), new_name),
                "Merge the two in an editor.");
  }
  tables->insert(new_name, std::move(*tables->get(old_name)));
  tables->erase(old_name);
  settings.text = with_toml_key_renamed(settings.text, {"workspaces", old_name}, new_name);
  settings.save("workspaces." + old_name);
}

}  // namespace banyan
