#include <thread>

#include "base/error.h"
#include "in_process.h"
#include "settings/edit.h"
#include "settings/settings.h"

namespace banyan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct ListEdit {
  std::string before;
  std::string after;
  std::string workspace;
};

std::string saved_on_windows(const std::string& text) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : text) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  return saved;
}

class EditingSettings : public InProcess {
 protected:
  fs::path file() const { return directories().settings_file(); }
  void put(const std::string& text) const {
    private_directory(directories().config);
    replace_file(file(), text);
  }
  bool add(const std::string& value, const std::string& workspace = {}) const {
    return add_to_list(directories(), {"sandbox.read", workspace}, value);
  }

  void check(const std::vector<ListEdit>& edits, decltype(add_to_list) change) const {
    for (const auto& [before, after, workspace] : edits) {
      for (const bool windows : {false, true}) {
        if (windows && before.find('\n') == std::string::npos) continue;
        put(windows ? saved_on_windows(before) : before);
        EXPECT_TRUE(change(directories(), {"sandbox.read", workspace}, "/x")) << before;
        EXPECT_EQ(read_file(file()).value(), windows ? saved_on_windows(after) : after);
        EXPECT_FALSE(change(directories(), {"sandbox.read", workspace}, "/x")) << before;
      }
    }
  }
};

TEST_F(EditingSettings, AValueIsAddedInTheFilesOwnLayout) {
  check(
      {
          {"", "[sandbox]\nread = [\"/x\"]\n"},
          {"agent = 'a' # [sandbox]", "agent = 'a' # [sandbox]\n\n[sandbox]\nread = [\"/x\"]\n"},
          {"[ sandbox ] # mine\n\n# é\n[team]\n", "[ sandbox ] # mine\nread = [\"/x\"]\n\n# é\n[team]\n"},
          {"[sandbox]\n  network = false # no\n", "[sandbox]\n  network = false # no\n  read = [\"/x\"]\n"},
          {"[sandbox]\nread=[ '/é]#' ] # ]\n", "[sandbox]\nread=[ '/é]#', \"/x\" ] # ]\n"},
          {"[sandbox]\nread = []\n", "[sandbox]\nread = [\"/x\"]\n"},
          {"[sandbox]\nread = [\n # none\n]\n", "[sandbox]\nread = [\n # none\n  \"/x\",\n]\n"},
          {"sandbox.read = [\n\t'/a', # a\n]\n", "sandbox.read = [\n\t'/a', # a\n\t\"/x\",\n]\n"},
          {"sandbox.read = [\n  '/a' # a\n]\n", "sandbox.read = [\n  '/a', # a\n  \"/x\"\n]\n"},
          {"sandbox . network = true\n[team]\n", "sandbox . network = true\nsandbox.read = [\"/x\"]\n[team]\n"},
          {"\"sandbox.read\" = ['/a']\n", "\"sandbox.read\" = ['/a', \"/x\"]\n"},
          {"sandbox = { network = true }\n", "sandbox = { network = true, read = [\"/x\"] }\n"},
          {"sandbox = {}\n", "sandbox = {read = [\"/x\"]}\n"},
          {"agent = '''\n[sandbox]\n'''\n", "agent = '''\n[sandbox]\n'''\n\n[sandbox]\nread = [\"/x\"]\n"},
          {"[sandbox]\n", "[sandbox]\n\n[workspaces.\"my.shop\".sandbox]\nread = [\"/x\"]\n", "my.shop"},
          {"[workspaces.'a b']\nsandbox.write = []\n",
           "[workspaces.'a b']\nsandbox.write = []\nsandbox.read = [\"/x\"]\n", "a b"},
          {"[workspaces.s]\nagent = 'a'\n", "[workspaces.s]\nagent = 'a'\n\n[workspaces.s.sandbox]\nread = [\"/x\"]\n",
           "s"},
          {"workspaces.s.agent = 'a'\n", "workspaces.s.agent = 'a'\n\n[workspaces.s.sandbox]\nread = [\"/x\"]\n", "s"},
          {"[workspaces]\ns = { agent = 'a' }\n", "[workspaces]\ns = { agent = 'a', sandbox.read = [\"/x\"] }\n", "s"},
      },
      add_to_list);
}

TEST_F(EditingSettings, AValueIsRemovedAndCommentsStay) {
  check(
      {
          {"sandbox.read = ['/x']\n", "sandbox.read = []\n"},
          {"sandbox.read = ['/x', '/a', \"\\u002Fx\"] # c\n", "sandbox.read = ['/a'] # c\n"},
          {"sandbox = { read = [ '/a', '/x', '/b' ] }\n", "sandbox = { read = [ '/a', '/b' ] }\n"},
          {"sandbox.read = [\n  '/a',\n  '/x',\n]\n", "sandbox.read = [\n  '/a',\n]\n"},
          {"sandbox.read = [\n  '/a', # a\n  '/x' # x\n]\n", "sandbox.read = [\n  '/a', # a\n  # x\n]\n"},
          {"sandbox.read = [ '/x'\n  , '/a'\n]\n", "sandbox.read = [\n   '/a'\n]\n"},
          {"sandbox.read = ['/x']\nworkspaces.s.sandbox.read = ['/x']\n",
           "sandbox.read = ['/x']\nworkspaces.s.sandbox.read = []\n", "s"},
      },
      remove_from_list);
}

TEST_F(EditingSettings, AWorkspacesTableIsRenamedWhereverItIsWritten) {
  for (const std::string form : {"[workspaces.%] # s\ns = 1\n[ workspaces . %.sandbox ]\n[workspaces.t.s]\n",
                                 "workspaces.%.agent = 's'\nworkspaces.%.sandbox = { s = [] }\n",
                                 "[workspaces]\n% = { agent = 's' }\n", "workspaces = { t = {}, %.s = 1 }\n"}) {
    const auto named = [&](const std::string& name) {
      std::string text;
      for (const char letter : form) text += letter == '%' ? name : std::string(1, letter);
      return text;
    };
    put(named("'s'"));
    rename_workspace_settings(directories(), "s", "a.b");
    EXPECT_EQ(read_file(file()).value(), named("\"a.b\""));
  }
  EXPECT_THAT([&] { rename_workspace_settings(directories(), "a.b", "t"); },
              ThrowsMessage<Error>(HasSubstr("already")));
}

TEST_F(EditingSettings, AnyTextComesBack) {
  const std::string value = "/a \"b\" 'c' \\ # ]\n\t\x7f é";
  add(value, "q\"s");
  EXPECT_THAT(Settings::of_user(directories(), "q\"s").list("sandbox.read"), ElementsAre(value));
  EXPECT_THAT(values_in(directories(), {"sandbox.read", ""}), ElementsAre());
  EXPECT_THAT([&] { add("\xff"); }, ThrowsMessage<Error>(HasSubstr("UTF-8")));
}

TEST_F(EditingSettings, ALinkAndAModeAreKept) {
  write("dotfiles/banyan.toml", "# mine\n");
  fs::permissions(path("dotfiles/banyan.toml"), fs::perms(0640));
  fs::remove(file());
  fs::create_symlink(path("dotfiles/banyan.toml"), file());
  add("/x");
  EXPECT_TRUE(fs::is_symlink(file()));
  EXPECT_EQ(fs::status(file()).permissions(), fs::perms(0640));
  EXPECT_EQ(read("dotfiles/banyan.toml"), "# mine\n\n[sandbox]\nread = [\"/x\"]\n");
  fs::permissions(file(), fs::perms(0444));
  EXPECT_THAT([&] { add("/y"); }, ThrowsMessage<Error>(HasSubstr("read-only")));
}

TEST_F(EditingSettings, AFaultyFileIsLeftAsItIs) {
  for (const std::string text : {"[sandbox\n", "sandbox.read = '/a'\n", "sandbox = 1\n", "[[sandbox]]\n"}) {
    put(text);
    EXPECT_THAT([&] { add("/x"); }, ThrowsMessage<Error>(HasSubstr("config.toml")));
    EXPECT_EQ(read_file(file()).value(), text);
  }
}

TEST_F(EditingSettings, ChangesAtOnceAllLast) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int index = 0; index < 8; ++index) threads.emplace_back([this, index] { add("/" + std::to_string(index)); });
  threads.clear();
  EXPECT_EQ(values_in(directories(), {"sandbox.read", ""}).size(), 8U);
}

}  // namespace
}  // namespace banyan
