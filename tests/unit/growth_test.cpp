// Work is counted, never timed: the steps of SQLite's machine, processes, and how far git walks.
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <atomic>
#include <thread>

#include "api/session/session_expiry.h"
#include "api/workspace/workspace_watch.h"
#include "governance/knowledge.h"
#include "in_process.h"
#include "session/sessions.h"
#include "store/database.h"
#include "turn/retention.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

using testing::HasSubstr;

std::atomic<std::int64_t> sql_steps = 0;
std::atomic<std::int64_t> steps_at_last_pause = 0;
std::atomic<std::int64_t> longest_transaction = 0;

int count_sql_steps(sqlite3* connection, char** /*error*/, const void* /*routines*/) {
  const auto step = [](void* of) {
    const std::int64_t steps = ++sql_steps;
    if (sqlite3_get_autocommit(static_cast<sqlite3*>(of)) != 0) steps_at_last_pause = steps;
    longest_transaction = std::max<std::int64_t>(longest_transaction, steps - steps_at_last_pause);
    return 0;
  };
  sqlite3_progress_handler(connection, 1, step, connection);
  return SQLITE_OK;
}

/// Comes before the store is opened.
struct CountingSql {
  CountingSql() { sqlite3_auto_extension(reinterpret_cast<void (*)()>(count_sql_steps)); }
  ~CountingSql() { sqlite3_cancel_auto_extension(reinterpret_cast<void (*)()>(count_sql_steps)); }
};

std::int64_t steps_of(const std::function<void()>& work) {
  const std::int64_t before = sql_steps;
  longest_transaction = 0;
  work();
  return sql_steps - before;
}

bool starts_a_process(const std::function<void()>& work) {
  const auto faults_of_children = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
  };
  const auto before = faults_of_children();
  work();
  return faults_of_children() != before;
}

class Growth : private CountingSql, public InProcess {
 protected:
  Growth() { create_shop({{"a.txt", "a\n"}}); }

  void make_repository(const std::string& folder) const {
    git(folder, {"init"});
    git(folder, {"add", "--all"});
    git(folder, {"commit", "--allow-empty", "-m", "First"});
  }

  /// Copies the rows of a table, with some columns given as SQL, in which `n` counts the copies.
  void copy_rows(const std::string& table, int copies, const std::map<std::string, std::string>& changed) const {
    Database& database = services().database;
    std::string columns;
    for (const std::string& name : database.values("SELECT name FROM pragma_table_info(?)", {table}))
      columns += (columns.empty() ? "" : ", ") + (changed.contains(name) ? changed.at(name) : name);
    database.execute(
        fmt::format("WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {0}) "
                    "INSERT INTO {1} SELECT {2} FROM {1}, copies",
                    copies, table, columns));
  }

  void copy_sessions(int copies) const {
    copy_rows("sessions", copies, {{"id", "'x' || id || '-' || (1000 + n)"}, {"active_at", "active_at - n"}});
    copy_rows("session_roots", copies, {{"session", "'x' || session || '-' || (1000 + n)"}});
  }

  void write_in_a_turn(const std::string& file) {
    tool("write", {{"path", file}, {"content", "new\n"}});
    services().sessions.stop_all();
  }
};

std::string facts_as_list(int first, int count) {
  std::string list;
  for (int number = first; number < first + count; ++number) list += fmt::format("- The fact of number {}.\n", number);
  return list;
}

TEST_F(Growth, AnImportIsLinearAndHoldsTheStoreOnlyForItsRows) {
  const auto few = steps_of([&] { command("knowledge.import", {{"markdown", facts_as_list(0, 100)}}); });
  const auto many = steps_of([&] { command("knowledge.import", {{"markdown", facts_as_list(100, 1000)}}); });
  EXPECT_LT(many, 13 * few);
  EXPECT_LT(longest_transaction, many / 2);
  EXPECT_EQ(command("knowledge.search", {{"words", json::array{"1099"}}}).each("", {"/text"}),
            Texts{"The fact of number 1099."});

  const Answered page = command("knowledge.list", {{"offset", 1}});
  EXPECT_EQ(page.data.as_array().size(), 50);
  EXPECT_EQ(page["/0/text"], "The fact of number 1098.");
  EXPECT_THAT(page.notices, HasSubstr("1049 more follow. Continue with --offset 51"));
}

TEST_F(Growth, ABatchOfKnowledgeOverwritesNothingThatCameBetween) {
  const std::string id = command("knowledge.add", {{"text", "First"}})["/id"];
  KnowledgeEntry entry = Knowledge(services().database).with_id(id).value();
  KnowledgeBatch batch(services().database, {entry.workspace_id});
  entry.text = "From the file";
  batch.revise(entry);
  command("knowledge.update", {{"id", id}, {"text", "Meanwhile"}});
  EXPECT_FALSE(batch.commit());
  EXPECT_EQ(command("knowledge.search", {{"words", json::array{"meanwhile"}}})["/0/id"], id);
}

TEST_F(Growth, RootsAreDescribedFromTheFilesOfGit) {
  make_repository("api");
  git("web", {"init"});
  git("api", {"worktree", "add", "--detach", "../linked"});
  git("api", {"commit", "--allow-empty", "-m", "Second"});
  command("project.add", {{"dir", "linked"}});
  const Texts expected{git("api", {"rev-parse", "HEAD"}), "null", git("linked", {"rev-parse", "HEAD"})};
  for (int round = 0; round < 2; ++round) {
    EXPECT_FALSE(starts_a_process([&] { EXPECT_EQ(tool("roots").each("/roots", {"/commit"}), expected); }));
    EXPECT_TRUE(starts_a_process([&] { git("api", {"pack-refs", "--all"}); }));
  }
}

TEST_F(Growth, WhyAndAPageOfTheLogLeaveOldCommitsAlone) {
  std::string commits;
  for (int number = 1; number <= 150; ++number)
    commits += fmt::format("commit refs/heads/main\ncommitter T <t@example.com> {} +0000\ndata 4\nOld\n\n",
                           1'000'000 + number);
  write("commits", commits);
  git("api", {"init"});
  git("api", {"-c", "alias.import=!git -c fastimport.unpackLimit=999 fast-import --quiet <../commits", "import"});
  // Whoever walks this far fails.
  const std::string first = git("api", {"rev-parse", "HEAD~149"});
  ASSERT_TRUE(fs::remove(path("api/.git/objects") / first.substr(0, 2) / first.substr(2)));

  EXPECT_THAT(tool("git_log").text, testing::EndsWith("[Showing commits 1-20. Continue with offset 20.]\n"));
  tool_refuses("git_log", {{"offset", 140}}, first);
  write_in_a_turn("new.txt");
  EXPECT_THAT(tool("why", {{"path", "new.txt"}}).text, HasSubstr("committed"));
}

TEST_F(Growth, LineageAsksGitAboutItsNewFilesTogether) {
  make_repository("api");
  write("bin/git", "#!/bin/sh\necho >>" + path("calls").string() + "\nexec /usr/bin/git \"$@\"\n");
  fs::permissions(path("bin/git"), fs::perms::owner_all);
  options.session = command("session.new", {{"no_sandbox", true}})["/id"];
  for (const char* name : {"b.txt", "c \"d\".txt", "e.txt", "f.txt", "g.txt", "h.txt"}) write_in_a_turn(name);
  git("api", {"add", "c \"d\".txt"});
  git("api", {"commit", "-m", "Second"});
  caller.env["PATH"] = path("bin").string() + ':' + caller.env["PATH"];
  const Texts states = tool("lineage", {{"id", options.session}}).each("/files", {"/state"});
  EXPECT_EQ(states.at(1), "committed");
  EXPECT_EQ(std::ranges::count(states, "not committed"), 5);
  EXPECT_LE(read("calls").size(), 5);
}

TEST_F(Growth, AStatusOutlastsAPassingLockAndARefreshedIndex) {
  make_repository("api");
  fs::last_write_time(path("api/a.txt"), fs::file_time_type::clock::now() - std::chrono::hours(1));
  // An answer is kept only once git's files have been still for a moment.
  std::this_thread::sleep_for(std::chrono::milliseconds(70));
  write("api/.git/index.lock", "");
  fs::remove(path("api/.git/index.lock"));
  const std::string clean = command("status").text;
  const std::string index = read("api/.git/index");
  git("api", {"update-index", "--refresh"});
  ASSERT_NE(read("api/.git/index"), index);
  EXPECT_FALSE(starts_a_process([&] { EXPECT_EQ(command("status").text, clean); }));

  git("api", {"rm", "--cached", "a.txt"});
  EXPECT_THAT(command("status").text, HasSubstr("a.txt"));
}

TEST_F(Growth, TheHistoryOfAnotherWorkspaceCostsNothing) {
  write_in_a_turn("new.txt");
  const std::string session = command("session.new")["/id"];
  const std::string task = command("task.create", {{"title", "A task"}})["/id"];
  const std::map<std::string, json::object> commands{{"undo", {{"dry_run", true}}},
                                                     {"session.list", {}},
                                                     {"checkpoint.list", {}},
                                                     {"lineage", {{"id", session}}},
                                                     {"task.show", {{"id", task}}}};
  std::map<std::string, std::int64_t> alone;
  for (const auto& each : commands) alone[each.first] = steps_of([&] { command(each.first, each.second); });

  copy_rows("turns", 1000,
            {{"id", "id + 100 * n"}, {"workspace", "'other'"}, {"session", "n"}, {"checkpoint_after", "n"}});
  copy_rows("turn_roots", 1000, {{"turn", "turn + 100 * n"}, {"path", "'/other' || path"}});
  copy_rows(
      "checkpoints", 1000,
      {{"seq", "seq + 100 * n"}, {"id", "id || n"}, {"workspace", "'other'"}, {"session", "n"}, {"roots", "'/other'"}});
  copy_rows("lineage_turns", 1000, {{"id", "id + 100 * n"}, {"subjects", "n"}});
  copy_rows("lineage_files", 1000, {{"turn", "turn + 100 * n"}, {"project", "'other'"}});
  copy_rows("sessions", 1000, {{"id", "'x' || id || n"}, {"workspace", "'other'"}});
  for (const auto& each : commands)
    EXPECT_LT(steps_of([&] { command(each.first, each.second); }), alone[each.first] + 500) << each.first;
}

TEST_F(Growth, APageOfSessionsReadsOnlyItsOwnRows) {
  const std::string id = command("session.new")["/id"];
  const auto one = steps_of([&] { command("session.list"); });
  copy_sessions(999);
  Answered page;
  // Counting takes a few steps for each.
  EXPECT_LT(steps_of([&] { page = command("session.list", {{"limit", 2}, {"offset", 1}}); }), (2 * one) + 6000);
  EXPECT_EQ(page.each("/sessions", {"/id"}), (Texts{"x" + id + "-1001", "x" + id + "-1002"}));
  EXPECT_EQ(page["/total"], "1000");
  EXPECT_EQ(command("session.list", {{"id", json::array{id}}}).each("/sessions", {"/id"}), Texts{id});
  EXPECT_EQ(command("session.list", {{"running", true}})["/total"], "0");
  EXPECT_EQ(command("session.list").each("/sessions", {"/id"}).size(), 50);
  options.json = true;
  EXPECT_EQ(command("session.list").each("/sessions", {"/id"}).size(), 1000);
}

TEST_F(Growth, TasksAndPlansArePagedFromTheNewest) {
  options.session = command("session.new")["/id"];
  for (int number = 1; number <= 103; ++number) {
    command("task.create", {{"title", std::to_string(number)}});
    tool("submit_plan", {{"title", std::to_string(number)}, {"text", "A plan"}});
  }
  for (const auto& [name, list] : {std::pair{"task.list", "/tasks"}, {"plan.list", "/plans"}}) {
    const Answered first = command(name);
    EXPECT_EQ(first.each(list, {"/title"}).front(), "54");
    EXPECT_THAT(first.notices, HasSubstr("53 more follow. Continue with --offset 50"));
    EXPECT_EQ(command(name, {{"limit", 2}, {"offset", 1}}).each(list, {"/title"}), (Texts{"101", "102"}));
    EXPECT_EQ(command(name, {{"offset", 101}}).each(list, {"/title"}), (Texts{"1", "2"}));
    EXPECT_EQ(command(name, {{"offset", 500}}).each(list, {"/title"}), Texts());
    EXPECT_EQ(command(name, {{"limit", 0}}).each(list, {"/title"}).size(), 103);
  }
  EXPECT_THAT(tool("task_list").text, HasSubstr("Continue with offset 100."));
  EXPECT_EQ(tool("task_list", {{"offset", 100}}).each("/tasks", {"/title"}), (Texts{"1", "2", "3"}));
}

TEST_F(Growth, AStatusAfterAnEditDoesNotCountCommitsAgain) {
  make_repository("api");
  git("api", {"branch", "base"});
  git("api", {"branch", "--set-upstream-to=base"});
  for (const char* message : {"Second", "Third"}) git("api", {"commit", "--allow-empty", "-m", message});
  const std::string second = git("api", {"rev-parse", "HEAD~"});
  std::this_thread::sleep_for(std::chrono::milliseconds(70));
  for (int round = 0; round < 2; ++round) EXPECT_THAT(command("status").text, HasSubstr("2 ahead"));
  // Whoever counts them fails.
  ASSERT_TRUE(fs::remove(path("api/.git/objects") / second.substr(0, 2) / second.substr(2)));
  write("api/a.txt", "edited\n");
  EXPECT_THAT(command("status").text, testing::AllOf(HasSubstr("2 ahead"), HasSubstr("a.txt")));
}

TEST_F(Growth, SessionsWithoutAChatExpireUnlessSomethingNeedsThem) {
  const auto make = [&](const json::object& arguments = {}) { return command("session.new", arguments)["/id"]; };
  make();
  copy_sessions(120);
  const std::string of_task = make({{"task", command("task.create", {{"title", "A task"}})["/id"]}});
  const std::string forked = make();
  const std::string with_chat = command("session.fork", {{"id", forked}})["/id"];
  services().database.execute("INSERT INTO events VALUES (?, 1, 'text', 0, '{}')", {with_chat});
  const std::string with_turn = make();
  const std::string with_lineage = make();
  for (const std::string& id : {with_turn, with_lineage}) {
    options.session = id;
    write_in_a_turn(id + ".txt");
  }
  options.session.clear();
  services().database.execute("DELETE FROM turns WHERE session = ?", {with_lineage});
  services().database.execute("DELETE FROM lineage_turns WHERE subjects = ?", {with_turn});
  const auto in_use = services().sessions.open(make(), caller);
  const std::string used_again = make();
  services().database.execute("UPDATE sessions SET used_at = used_at - ?", {29 * milliseconds_a_day});
  command("session.show", {{"id", used_again}});
  services().sessions.release_idle();

  EXPECT_FALSE(expire_some_sessions(services(), now()));
  while (expire_some_sessions(services(), now() + (2 * milliseconds_a_day))) continue;
  EXPECT_THAT(services().sessions.ids({}), testing::UnorderedElementsAre(of_task, forked, with_chat, with_turn,
                                                                         with_lineage, in_use->id(), used_again));
}

TEST_F(Growth, AWatchNoticesChangesAndNotReads) {
  write("api/.gitignore", "*.log\n");
  make_repository("api");
  WorkspaceWatch watch(services(), caller, services().workspaces.named("shop").id);
  const std::vector<std::function<void()>> changes{
      [] {},
      [&] { write("web/deep/new.txt", "new"); },
      [&] { git("api", {"commit", "--allow-empty", "-m", "Second"}); },
      [&] { git("api", {"update-ref", "refs/remotes/origin/main", "HEAD"}); },
      [&] { command("task.create", {{"title", "A task"}}); },
      [&] { services().database.execute("UPDATE tasks SET state = 'done'"); },
      [&] { fs::rename(path("web"), path("away")); },
      [&] { fs::rename(path("away"), path("web")); }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    changes[i]();
    EXPECT_TRUE(watch.changed(INT64_MAX)) << i;
    EXPECT_FALSE(watch.changed(INT64_MAX)) << i;
  }
  write("api/debug.log", "more");
  for (const char* name : {"status", "direction.list", "overview", "inbox", "checkpoint.list", "session.list"})
    command(name);
  EXPECT_FALSE(starts_a_process([&] { EXPECT_FALSE(watch.changed(INT64_MAX)); }));
}

}  // namespace

}  // namespace banyan
