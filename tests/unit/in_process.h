#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>

#include "api/call.h"
#include "os/directories.h"

namespace banyan {

class OwnedServices;
struct Services;

using FileTexts = std::map<std::string, std::string>;
using Texts = std::vector<std::string>;

/// What an operation replied.
struct Answered {
  std::string text;
  json::value data;
  std::string notices;

  /// The part of `data` at a JSON pointer: a string as it is, and anything else as JSON.
  std::string operator[](std::string_view pointer) const;
  /// For each item of an array, its parts at these pointers, joined by spaces.
  Texts each(std::string_view array, const Texts& pointers) const;
};

/// Calls operations as the daemon would, with a store and a home in a folder of the test's own.
/// It hides the services, whose headers would double the time that a test file takes to compile.
class InProcess : public testing::Test {
 protected:
  InProcess();
  ~InProcess() override;

  /// Names are relative to the test's folder.
  fs::path path(const std::string& name) const { return top_ / name; }
  void write(const std::string& name, const std::string& content) const;
  void write_all(const std::string& folder, const FileTexts& files) const;
  std::string read(const std::string& name) const;
  /// Every file, link and folder beneath a folder, to compare before and after.
  FileTexts picture(const std::string& folder) const;
  /// Returns what it printed, trimmed.
  std::string git(const fs::path& folder, const Texts& arguments) const;

  /// Makes the workspace "shop" of the plain folders api and web, and selects it.
  void create_shop(const FileTexts& api = {}, const FileTexts& web = {});
  /// Later calls come from this folder, with this for `-w`.
  void enter(const std::string& folder, const std::string& workspace = {});

  /// These two throw what the operation throws. A command has dots in its name, as in "task.create".
  Answered command(const std::string& name, const json::object& arguments = {});
  Answered tool(const std::string& name, const json::object& arguments = {});

  /// These two fail the test unless the call fails, and its message or hint matches the RE2 pattern.
  void command_refuses(const std::string& name, const json::object& arguments, const std::string& pattern);
  void tool_refuses(const std::string& name, const json::object& arguments, const std::string& pattern);

  const Directories& directories() const;
  Services& services() const;

  GlobalOptions options{.yes = true};
  Caller caller;

 private:
  Answered dispatch(const std::string& name, bool is_tool, const json::object& arguments);
  void expect_refusal(const std::string& name, bool is_tool, const json::object& arguments, const std::string& pattern);

  fs::path top_;
  std::unique_ptr<OwnedServices> owned_;
};

}  // namespace banyan
