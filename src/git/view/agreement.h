#pragma once

#include <map>
#include <optional>
#include <string>

#include "git/view/side.h"

namespace banyan {

/// What each side held of something when they were last in step. They differ where a part was withheld.
struct Agreed {
  std::string inside;
  std::string outside;

  bool operator==(const Agreed&) const = default;
};

/// Tells which side has changed what. It is saved after the writes that it describes: where a crash comes between, both
/// sides have changed to the same, which needs no more doing. Without it the outside counts, and nothing is deleted.
class Agreement {
 public:
  /// A file that is missing or cut short agrees on nothing.
  explicit Agreement(fs::path file);

  bool is_empty() const { return entries_.empty(); }
  Agreed of(const std::string& name) const;
  void set(const std::string& name, Agreed agreed);
  void set(const std::string& name, const std::string& both) { set(name, Agreed{both, both}); }
  /// Those that start with the prefix, without it.
  std::vector<std::string> names_in(const std::string& prefix) const;
  void forget(const std::string& prefix);

  /// For what is merged by its parts.
  void keep_copy(const std::string& name, const std::string& bytes);
  std::optional<std::string> copy_of(const std::string& name) const;

  void save();

 private:
  fs::path copies() const { return file_.native() + ".copies"; }

  fs::path file_;
  std::map<std::string, Agreed> entries_;
  bool changed_ = false;
};

}  // namespace banyan
