#include "in_process.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <csignal>
#include <fstream>

#include "api/request.h"
#include "base/ids.h"
#include "base/text.h"
#include "daemon/owned_services.h"
#include "git/git.h"
#include "os/delete_tree.h"

namespace banyan {
namespace {

/// A client with nobody at the terminal.
class RecordingClient : public Client {
 public:
  void notice(const std::string& text) override { answer.notices += text + '\n'; }
  void output(std::string_view text) override { answer.text += text; }
  void event(json::value /*event*/) override {}
  std::optional<std::string> ask(const std::string& /*text*/, const std::stop_token& /*stop*/) override { return {}; }
  void hold(std::shared_ptr<void> resource) override { held_.push_back(std::move(resource)); }

  Answered answer;

 private:
  std::vector<std::shared_ptr<void>> held_;
};

std::string text_at_pointer(const json::value& data, std::string_view pointer) {
  json::error_code absent;
  const json::value* part = data.find_pointer(pointer, absent);
  if (part == nullptr) throw Error(ErrorKind::not_found, fmt::format("no {} in {}", pointer, json::serialize(data)));
  return part->is_string() ? std::string(part->get_string()) : json::serialize(*part);
}

}  // namespace

std::string Answered::operator[](std::string_view pointer) const { return text_at_pointer(data, pointer); }

Texts Answered::each(std::string_view array, const Texts& pointers) const {
  Texts items;
  for (const json::value& item : data.at_pointer(array).as_array()) {
    Texts parts;
    for (const std::string& pointer : pointers) parts.push_back(text_at_pointer(item, pointer));
    items.push_back(join(parts, " "));
  }
  return items;
}

InProcess::InProcess() : top_(private_directory(fs::canonical("/var/tmp") / ("banyan-unit-" + new_id('t')))) {
  std::ignore = std::signal(SIGPIPE, SIG_IGN);  // as in the daemon
  caller.cwd = top_;
  caller.env = {{"PATH", system_search_path}, {"HOME", path("home")}, {"BANYAN_HOME", path("banyan-home")}};
  write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
  write("banyan-home/config/config.toml", "");
  owned_ = std::make_unique<OwnedServices>(Directories::of(caller));
}

InProcess::~InProcess() {
  owned_->services().teams.shut_down();
  owned_->services().sessions.stop_all();
  owned_.reset();
  delete_tree(top_);
}

void InProcess::write(const std::string& name, const std::string& content) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name)) << content;
}

void InProcess::write_all(const std::string& folder, const FileTexts& files) const {
  fs::create_directories(path(folder));
  for (const auto& [name, content] : files) write(fs::path(folder) / name, content);
}

std::string InProcess::read(const std::string& name) const { return read_file(path(name)).value(); }

FileTexts InProcess::picture(const std::string& folder) const {
  FileTexts entries;
  for (const auto& entry : fs::recursive_directory_iterator(path(folder))) {
    std::string& shown = entries[entry.path()];
    shown = fmt::format("{:o} ", static_cast<unsigned>(entry.symlink_status().permissions()));
    if (entry.is_symlink()) {
      shown += fs::read_symlink(entry);
    } else if (entry.is_regular_file()) {
      shown += read(entry.path());
    }
  }
  return entries;
}

std::string InProcess::git(const fs::path& folder, const Texts& arguments) const {
  return std::string(trim(Git(path(folder), caller, run_process).run(arguments)));
}

void InProcess::create_shop(const FileTexts& api, const FileTexts& web) {
  write_all("api", api);
  write_all("web", web);
  command("workspace.create", {{"name", "shop"}, {"dirs", json::array{"api", "web"}}});
  options.workspace = "shop";
}

void InProcess::enter(const std::string& folder, const std::string& workspace) {
  caller.cwd = normal_path(path(folder));
  fs::create_directories(caller.cwd);
  options.workspace = workspace;
}

const Directories& InProcess::directories() const { return owned_->services().directories; }

Services& InProcess::services() const { return owned_->services(); }

Answered InProcess::dispatch(const std::string& name, bool is_tool, const json::object& arguments) {
  RecordingClient client;
  Call call{.operation = name, .tool = is_tool, .options = options, .caller = caller};
  call.arguments = arguments;
  Reply reply = Request(owned_->services(), client, std::move(call), nullptr, {}).dispatch();
  if (reply.exit_status != 0) throw Error(ErrorKind::failed, reply.text);
  client.answer.text += reply.text;
  client.answer.data = std::move(reply.data);
  return client.answer;
}

void InProcess::expect_refusal(const std::string& name, bool is_tool, const json::object& arguments,
                               const std::string& pattern) {
  SCOPED_TRACE(fmt::format("{} {:.200}", name, json::serialize(arguments)));
  try {
    const Answered answer = dispatch(name, is_tool, arguments);
    ADD_FAILURE() << "It succeeded: " << answer.text;
  } catch (const Error& error) {
    EXPECT_TRUE(RE2::PartialMatch(describe(error), pattern)) << describe(error) << "does not match " << pattern;
  }
}

Answered InProcess::command(const std::string& name, const json::object& arguments) {
  return dispatch(name, false, arguments);
}
Answered InProcess::tool(const std::string& name, const json::object& arguments) {
  return dispatch(name, true, arguments);
}

void InProcess::command_refuses(const std::string& name, const json::object& arguments, const std::string& pattern) {
  expect_refusal(name, false, arguments, pattern);
}

void InProcess::tool_refuses(const std::string& name, const json::object& arguments, const std::string& pattern) {
  expect_refusal(name, true, arguments, pattern);
}

}  // namespace banyan
