#include "turn/turn_log.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/ids.h"
#include "store/database.h"
#include "store/migrations.h"

namespace banyan {
namespace {

class StoredTurns : public testing::Test {
 protected:
  StoredTurns() { fs::create_directories(directory_); }
  ~StoredTurns() override { fs::remove_all(directory_); }

  const fs::path directory_ = fs::temp_directory_path() / new_id('t');
  const fs::path file_ = directory_ / "store.db";
};

Scope scope_writing(const fs::path& path) { return {.roots = {{.name = "root", .path = path}}}; }

TEST_F(StoredTurns, OfTheFirstReleaseGetTheirDirectionAndTheirDoubt) {
  {
    Database old(file_, migrations().first(15), "");
    old.execute("INSERT INTO workspaces VALUES ('w', 'shop', '', 0)");
    old.execute(
        "INSERT INTO directions (id, workspace, name, goal, state, progress, directory, port, created_at) "
        "VALUES ('d-x', 'w', 'x', '', '', '', '/data/x', 1, 0)");
    old.execute("INSERT INTO lineage_turns VALUES (3, 'chat', '', 'w', 'd-removed', 'y', '', 0, 0, 0, 0)");
    const auto add_turn = [&](int id, int series, const char* kind, const char* root) {
      old.execute("INSERT INTO turns VALUES (?, ?, ?, '', 's', 'w', 1, 'c-1', 'c-2', 0, 0, 0, 0)", {id, series, kind});
      old.execute("INSERT INTO turn_roots VALUES (?, 0, 'project', 'api', ?, 1, 1)", {id, root});
    };
    add_turn(1, 0, "run", "/data/x/api");
    add_turn(2, 0, "run", "/data/xylophone");
    add_turn(3, 0, "chat", "/data/y/api");
    add_turn(4, 2, "run", "/data/xylophone");
  }
  Database database(file_);
  const TurnLog log(database);
  std::vector<std::pair<std::string, bool>> found;
  for (int id = 1; id <= 4; ++id) found.emplace_back(log.find(id)->direction, log.find(id)->unsure);
  using testing::Pair;
  EXPECT_THAT(found,
              testing::ElementsAre(Pair("d-x", false), Pair("", true), Pair("d-removed", false), Pair("", true)));
}

TEST_F(StoredTurns, AreFoundByTheRootsAroundAndInsideAScope) {
  Database database(file_);
  TurnLog log(database);
  for (const char* root : {"/work", "/work/api", "/work/api/src", "/work/api0", "/work/api-v2", "/work/web"}) {
    TurnRecord turn{.kind = TurnKind::chat, .before = "c-1", .after = "c-2"};
    turn.session.scope = scope_writing(root);
    log.save(turn);
  }
  EXPECT_THAT(log.ids_in(scope_writing("/work/api")), testing::ElementsAre(3, 2, 1));
}

}  // namespace
}  // namespace banyan
