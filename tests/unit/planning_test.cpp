// Tasks, ledgers, specs, and what keeps a proposal out of the archive.
#include "in_process.h"

namespace banyan {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Planning = InProcess;

TEST_F(Planning, PeopleAndAgentsKeepTheSameTasks) {
  create_shop();
  const std::string id = command(
      "task.create", {{"title", "Add a nick ✓"}, {"description", "One\r\nTwo"}, {"project", to_array({"web"})}})["/id"];
  const auto shown = [&](std::string_view pointer) { return command("task.show", {{"id", id}})[pointer]; };
  const Answered other = tool("task_save", {{"title", "Tidy"}, {"projects", to_array({"api", "api"})}});
  EXPECT_EQ(other["/state"], "open");
  EXPECT_EQ(other["/projects"], R"(["api"])");

  command("project.rename", {{"old", "web"}, {"new", "site"}});
  tool("task_save", {{"id", id.substr(0, 8)}, {"state", "blocked"}});
  EXPECT_EQ(shown("/title"), "Add a nick ✓");
  EXPECT_EQ(shown("/description"), "One\nTwo");
  EXPECT_EQ(shown("/state"), "blocked");
  EXPECT_EQ(shown("/projects"), R"(["site"])");
  EXPECT_EQ(command("task.update", {{"id", id}, {"no_projects", true}, {"description", ""}})["/projects"], "[]");
  EXPECT_EQ(shown("/description"), "");

  command("task.update", {{"id", other["/id"]}, {"state", "done"}});
  EXPECT_THAT(tool("task_list").text, ContainsRegex("^t-\\w+ +blocked +Add a nick ✓ *\nnote: .*1 closed task"));
  EXPECT_EQ(command("task.list", {{"all", true}}).each("/tasks", {"/id"}).size(), 2);
  EXPECT_EQ(command("task.delete", {{"id", other["/id"]}})["/title"], "Tidy");

  tool_refuses("task_save", {{"id", other["/id"]}, {"title", "Back"}}, "no task");
  tool_refuses("task_save", {{"title", "a\nb"}}, "title of one line");
  tool_refuses("task_save", {{"title", "x"}, {"description", std::string(15'001, 'x')}}, "limit of 15000");
  tool_refuses("task_save", {{"id", id}, {"title", "Lost"}, {"projects", to_array({"nope"})}}, "no project named nope");
  EXPECT_EQ(shown("/title"), "Add a nick ✓");

  command("workspace.create", {{"name", "other"}, {"dirs", to_array({"api"})}});
  options.workspace = "other";
  tool_refuses("task_list", {{"id", id}}, "no task");
  enter("alone");
  tool_refuses("task_list", {}, "saved workspace");
}

TEST_F(Planning, AChangeThatWouldBreakTheLedgersIsRefusedWhole) {
  create_shop();
  tool("ledger_step", {{"id", "a"}, {"title", "First"}, {"state", "done"}});
  tool("ledger_step", {{"id", "b"}, {"title", "Second"}, {"after", to_array({"a"})}, {"state", "started"}});
  tool("ledger_step", {{"id", "c"}, {"title", "Third"}, {"after", to_array({"b"})}});
  const std::string before = tool("ledger_read").text;
  const auto refuses = [&](std::string_view step, const std::string& message) {
    tool_refuses("ledger_step", parse_json(step).as_object(), message);
  };
  refuses(R"({"id": "x", "state": "done"})", "(?s)there is no step x.*The steps are: a, b, c\\.");
  refuses(R"({"id": "x", "title": "New", "after": ["y"]})", "x depends on y, which would not exist");
  refuses(R"({"id": "a", "title": "Renamed", "after": ["c"]})", "cycle: a after c after b after a");
  refuses(R"({"id": "c", "after": ["c"]})", "cycle: c after c");
  refuses(R"({"id": "c", "state": "started"})", "c cannot be started before b is done");
  refuses(R"({"id": "c", "state": "done"})", "c cannot be done before b is done");
  refuses(R"({"id": "a", "state": "pending"})", "b cannot be started before a is done");
  refuses(R"({"id": "c", "state": "blocked"})", "without a blocker");
  refuses(R"({"id": "b", "state": "done", "blockers": ["x"]})", "cannot be done and have blockers");
  refuses(R"({"id": "b", "state": "finished"})", "one of pending, started, blocked, done, failed");
  refuses(R"({"id": "F 1", "title": "New"})", "cannot be a step's id");
  refuses(R"({"id": "c", "title": " "})", "the title is empty");
  tool_refuses("ledger_step", {{"id", "c"}, {"result", std::string(501, 'x')}}, "501 bytes, and the limit is 500");
  Texts many(101);
  for (std::size_t at = 0; at < many.size(); ++at) many[at] = "Fact " + std::to_string(at);
  tool_refuses("ledger_note", {{"goal", "Lost"}, {"facts", to_array(many)}}, "at most 100 facts");
  tool_refuses("ledger_note", {{"facts", to_array({"Lost"})}, {"remove", to_array({"b"})}}, "c depends on b");
  tool_refuses("ledger_note", {{"remove", to_array({"c", "F9"})}}, "no entry or step F9");
  tool_refuses("ledger_note", {{"goal", std::string(16'001, 'x')}}, "the limit is 16000");
  tool_refuses("ledger_note", {}, "nothing to note");
  EXPECT_EQ(tool("ledger_read").text, before);
  tool("ledger_note", {{"remove", to_array({"b", "c"})}});
}

class Archiving : public InProcess {
 protected:
  static std::string requirement(const std::string& name, const std::string& says = "work",
                                 const Texts& scenarios = {"Usual"}) {
    std::string text = "### Requirement: " + name + "\nThe system SHALL " + says + ".\n";
    for (const std::string& each : scenarios)
      text += "\n#### Scenario: " + each + "\n- **WHEN** asked\n- **THEN** it does\n";
    return text;
  }
  static std::string section(const std::string& operation, const std::string& body) {
    return "## " + operation + " Requirements\n\n" + body + '\n';
  }
  static std::string renaming(const std::string& from, const std::string& to) {
    return "- FROM: `### Requirement: " + from + "`\n- TO: `### Requirement: " + to + "`\n";
  }
  static std::string addition() { return section("ADDED", requirement("Nick")); }

  void SetUp() override {
    create_shop({{"openspec/specs/users/spec.md",
                  "# users\n\n## Purpose\nSays how users are stored, named and shown to the callers of the API.\n\n## "
                  "Requirements\n\n" +
                      requirement("Name") + '\n' + requirement("Größe 大") + '\n' +
                      requirement("Login", "ask", {"Good", "Bad"})}},
                {{"a.txt", "a"}});
  }

  /// A finished change in api, with these files laid over it.
  void propose(const std::string& id, FileTexts files) const {
    files.emplace("proposal.md",
                  "## Why\nCallers need to tell users apart by more than the name that they log in with.\n\n## What "
                  "Changes\n- Users\n");
    files.emplace("tasks.md", "- [x] 1.1 Do it\n");
    write_all("api/openspec/changes/" + id, files);
  }

  void refuses(const std::string& id, const std::string& message) {
    const std::pair before(picture("api"), picture("web"));
    command_refuses("proposal.archive", {{"proposal", "api/" + id}}, message);
    EXPECT_TRUE(before == std::pair(picture("api"), picture("web"))) << message;
  }

  void refuses_delta(const std::string& delta, const std::string& message) {
    propose("misfit", {{"specs/first/spec.md", addition()}, {"specs/users/spec.md", delta}});
    refuses("misfit", message);
  }
};

TEST_F(Archiving, ADeltaThatDoesNotFitIsRefusedByTheRequirementsName) {
  const std::string removal = section("REMOVED", "### Requirement: Name\n");
  refuses_delta(section("ADDED", requirement("Name", "differ")), R"("Name" is ADDED, but)");
  refuses_delta(section("ADDED", requirement("name")), R"("name" is spelt "Name")");
  refuses_delta(section("ADDED", requirement("GRÖßE 大")), R"(is spelt "Größe 大")");
  refuses_delta(section("ADDED", requirement("Nick") + "~~~\n") + removal, "never closed");
  refuses_delta(section("ADDED", requirement("Bare", "be", {})), R"("Bare" has no `#### Scenario)");
  refuses_delta(section("MODIFIED", requirement("Übel")), R"("Übel" is MODIFIED, but)");
  refuses_delta(section("MODIFIED", requirement("Login", "ask", {"Good"})),
                R"("Login" is MODIFIED without its scenario "Bad")");
  refuses_delta(section("REMOVED", "### Requirement: Gone\n"), R"("Gone" is REMOVED, but)");
  refuses_delta(section("RENAMED", renaming("Gone", "New")), R"("Gone" is RENAMED, but)");
  refuses_delta(section("RENAMED", renaming("Name", "Login")), R"("Login" is a new name)");
  refuses_delta(section("RENAMED", "- FROM: `### Requirement: Name`\n"), R"("Name" has a FROM line without)");
  refuses_delta(section("MODIFIED", requirement("Name")) + removal, R"("Name" is both)");
  refuses_delta(addition() + section("REMOVED", "- Name\n"),
                R"("- Name" in specs/users/spec.md is not in a delta's form)");
  refuses_delta(addition() + section("RENAME", renaming("Name", "New")), "FROM.*Name.* is not in a delta's form");
  refuses_delta(section("ADDED", "### Avatar\n\n" + requirement("Nick")),
                R"("### Avatar" in .* is not in a delta's form)");
  refuses_delta(addition() + "## Notes\n" + requirement("Astray"), R"("Astray" is not under)");
  refuses_delta(section("REMOVED", requirement("Name") + '\n' + requirement("Größe 大") + '\n' + requirement("Login")),
                R"("Login" is the spec's last)");
  propose("out", {{"specs/link/spec.md", addition()}});
  fs::create_symlink(path("web"), path("api/openspec/specs/link"));
  refuses("out", "leads to web:spec.md");
}

TEST_F(Archiving, ADeltaThatTheMergeWouldNotSeeHoldsItUp) {
  propose("team/nick", {{"specs/users/spec.md", addition()}});
  refuses("team", "another change");
  propose("astray", {{"spec/users/spec.md", addition()}});
  refuses("astray", "outside specs");
  propose("shouted", {{"specs/users/SPEC.MD", addition()}});
  refuses("shouted", "must be at");
  propose("skipped", {{"specs/users/spec.md", addition()}, {".openspec.yaml", "skip_specs: true\n"}});
  refuses("skipped", "skip_specs");
  propose("linked", {});
  fs::create_directory(path("api/openspec/changes/linked/specs"));
  fs::create_symlink("../../astray/spec/users", path("api/openspec/changes/linked/specs/users"));
  refuses("linked", "is a link");

  propose("purpose", {{"specs/users/spec.md", "## Purpose\nAnother.\n" + addition()}});
  const Answered preview = command("proposal.archive", {{"proposal", "api/purpose"}, {"preview", true}});
  EXPECT_EQ(preview["/can_archive"], "true");
  EXPECT_THAT(preview["/warnings/0"], HasSubstr("Purpose is left out"));
  EXPECT_FALSE(fs::exists(path("api/openspec/changes/archive")));
}

TEST_F(Archiving, TasksWithoutCheckboxesAndConflictMarkersHoldItUp) {
  propose("plain", {{"specs/users/spec.md", addition()}, {"tasks.md", "1. Add the column\n"}});
  refuses("plain", "tasks.md has a list but no checkbox");
  std::string conflicted = addition();
  conflicted.insert(conflicted.find("#### Scenario"), "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> main\n");
  propose("marked", {{"specs/users/spec.md", conflicted}});
  refuses("marked", "users.spec.md has the markers of a merge");
}

TEST_F(Archiving, AWrappedTaskIsReadWhole) {
  propose("wrapped",
          {{"specs/users/spec.md", addition()}, {"tasks.md", "- [ ] 1.1 Update the caller in\n      web:a.txt\n"}});
  EXPECT_THAT(command("proposal.show", {{"proposal", "api/wrapped"}}).text,
              HasSubstr(R"("1.1 Update the caller in web:a.txt" names a file of web)"));
}

TEST_F(Planning, SpecsAndGuidelinesAreListedWithTheirOwnersHoweverTheyWereSaved) {
  using std::string_literals::operator""s;
  create_shop({{"openspec/specs/users/spec.md", "# users\n\n## Purpose\nSays how users are stored.\n"},
               {"openspec/specs/users/design.md", "# Not a spec\n"},
               {"openspec/changes/x/specs/users/spec.md", "# A delta\n"},
               {"guidelines/logo.png", "\0"s}},
              {{"guidelines/a/deep é.md", "\ufeff---\r\ntags: x\r\n---\r\n<!--\r\nLicence\r\n-->\r\n# Café\r\nText"},
               {"guidelines/b.md", "\xff\xfe#\0 \0C\0a\0f\0\xe9\0\n\0"s},
               {"guidelines/c.md", "Caf\xe9\n====\n"},
               {"guidelines/d.md", "````md\n```\n# Code\n````\n# Title\n"}});
  write("outside.md", "# Secret\n");
  fs::create_symlink(path("outside.md"), path("web/guidelines/link.md"));
  const Answered all = command("spec.list");
  EXPECT_THAT(all.notices, HasSubstr("web:guidelines/link.md is left out"));
  EXPECT_THAT(all.each("/documents", {"/kind", "/project", "/path", "/summary"}),
              ElementsAre(StartsWith("spec api api:openspec/specs/users/spec.md Says how users"),
                          "guideline web web:guidelines/a/deep é.md Café", "guideline web web:guidelines/b.md Café",
                          "guideline web web:guidelines/c.md Café", "guideline web web:guidelines/d.md Title"));
  const Texts documents = all.each("/documents", {""});
  EXPECT_EQ(tool("specs", {{"root", "web"}}).each("/documents", {""}), Texts(documents.begin() + 1, documents.end()));
  EXPECT_EQ(command("spec.show", {{"path", "web:guidelines/b.md"}}).text, "# Café\n");
  command_refuses("spec.show", {{"path", "api:openspec/specs/users/design.md"}}, "no spec or guideline");
  command_refuses("spec.show", {{"path", "web:guidelines/link.md"}}, "outside the scope");
}

}  // namespace
}  // namespace banyan
