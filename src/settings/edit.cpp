#include "settings/edit.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "settings/toml.h"
#include "settings/toml_lists.h"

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

/// One list in the file, as it is on the disk now.
class ListInFile {
 public:
  ListInFile(const Directories& directories, const ListSetting& list)
      : file_(behind_links(directories.settings_file())),
        key_(list.key),
        text_(read_file(file_, settings_size_limit).value_or("")) {
    try {
      wanted_ = parse_toml(text_);
    } catch (const toml::parse_error& error) {
      throw Error(ErrorKind::failed,
                  fmt::format("{}:{}: {}", file_.string(), error.source().begin.line, error.description()),
                  "The file must be TOML, saved as UTF-8.");
    }
    if (!list.workspace.empty()) path_ = {"workspaces", list.workspace};
    toml::table& settings = table_at(path_);
    // Settings reads a quoted "sandbox.read" as the same key.
    if (settings.contains(key_)) {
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
    text_ = with_toml_item(text_, path_, value);
    array_->push_back(value);
  }

  void remove(std::size_t index) {
    text_ = without_toml_item(text_, path_, index);
    array_->erase(array_->begin() + index);
  }

  void save() const {
    if (text_.size() > settings_size_limit || !says_what_is_wanted()) {
      throw Error(ErrorKind::failed, fmt::format("cannot change {} in {} and keep the rest", key_, file_.string()),
                  "The file is as it was. Make the change in an editor.");
    }
    const bool exists = entry_exists(file_);
    const auto mode = exists ? fs::status(file_).permissions() : fs::perms::owner_read | fs::perms::owner_write;
    if (exists && (!may_write(file_) || (mode & fs::perms::owner_write) == fs::perms::none)) {
      throw Error(ErrorKind::refused, file_.string() + " is read-only",
                  fmt::format("Make it writable, or change {} in whatever generates the file.", key_));
    }
    replace_file(file_, text_, static_cast<mode_t>(mode));
  }

 private:
  toml::table& table_at(const TomlPath& path) {
    toml::table* table = &wanted_;
    for (const std::string& name : path) {
      table = table->emplace<toml::table>(name).first->second.as_table();
      if (table == nullptr) throw not_a_list();
    }
    return *table;
  }

  bool says_what_is_wanted() const {
    try {
      return parse_toml(text_) == wanted_;
    } catch (const toml::parse_error&) {
      return false;
    }
  }

  Error not_a_list() const {
    return {ErrorKind::failed, fmt::format("{}: {} must be a list of strings", file_.string(), key_)};
  }

  fs::path file_;
  std::string key_;
  std::string text_;
  TomlPath path_;
  toml::table wanted_;  // what `text_` must mean, but for a list that it lacks, which is empty here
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

}  // namespace banyan
