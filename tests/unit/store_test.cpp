#include <gmock/gmock.h>

#include <array>

#include "base/error.h"
#include "base/ids.h"
#include "checkpoint/reason.h"
#include "os/root_locks.h"
#include "store/database.h"

namespace banyan {
namespace {

struct StoredPet {
  std::string name;
  TurnKind kind{};
  std::vector<std::string> toys;
  bool operator==(const StoredPet&) const = default;
};

Columns pet_columns(StoredPet& pet) { return {{"name", pet.name}, {"kind", pet.kind}, {"toys", pet.toys, '\0'}}; }

class PetStore : public testing::Test {
 protected:
  ~PetStore() override { fs::remove_all(directory_); }

  // In another order than `pet_columns`.
  static constexpr std::array steps{"CREATE TABLE pets (toys TEXT, position INTEGER, kind TEXT, home TEXT, name TEXT)"};
  const fs::path directory_ = private_directory(fs::temp_directory_path() / new_id('t'));
  Database database_{directory_ / "pets.db", steps, ""};
};

TEST_F(PetStore, KeepsListsByTheNamesOfTheirColumns) {
  const std::vector<StoredPet> pets{{"Zed", TurnKind::undo, {"a b", "c\nd"}}, {"Abe", TurnKind::chat, {}}};
  database_.set_list("pets", {"home", "here"}, pet_columns, {StoredPet{"Old"}});
  database_.set_list("pets", {"home", "there"}, pet_columns, {StoredPet{"Other"}});
  database_.set_list("pets", {"home", "here"}, pet_columns, pets);
  EXPECT_EQ(database_.list("pets", {"home", "here"}, pet_columns), pets);
  EXPECT_EQ(database_.value<int>("SELECT count(*) FROM pets"), 3);

  const Row row = database_.query("SELECT position, kind FROM pets WHERE name = 'Zed'").at(0);
  EXPECT_EQ(row.get("kind"), "undo");
  EXPECT_THROW(row.get("name"), std::logic_error);
}

TEST_F(PetStore, RefusesToReadAFileInATransaction) {
  const auto add_and_read = [&] {
    database_.transaction([&] { database_.write("INSERT INTO pets", pet_columns, StoredPet{"Zed"}); });
    read_file(directory_ / "any");
  };
  EXPECT_THROW(database_.transaction(add_and_read), std::logic_error);
  EXPECT_THAT(database_.values("SELECT name FROM pets"), testing::IsEmpty());
  EXPECT_NO_THROW(add_and_read());
}

TEST(CheckpointReasons, KeepTheWordsThatWereStored) {
  for (const char* words : {"manual", "settled", "meanwhile", "before chat", "after run", "during sync"}) {
    EXPECT_EQ(CheckpointReason::named(words).words(), words);
  }
}

TEST(RootLocking, MakesOnlyThoseWaitWhoAreInTheWay) {
  using enum RootLocks::Use;
  RootLocks locks;
  const auto must_wait = [&](const fs::path& path, RootLocks::Use use) {
    std::stop_source stop;
    try {
      const auto lock = locks.lock({path}, use, stop.get_token(), [&] { stop.request_stop(); });
      return false;
    } catch (const Error&) {
      return true;
    }
  };
  {
    const auto writing = locks.lock({"/work/api"});
    const auto reading = locks.lock({"/work/web"}, shared);
    for (const char* path : {"/work", "/work/api", "/work/api/src"}) EXPECT_TRUE(must_wait(path, shared)) << path;
    EXPECT_FALSE(must_wait("/work/api-v2", alone));
    EXPECT_FALSE(must_wait("/work/web", shared));
    EXPECT_TRUE(must_wait("/work/web", alone));
  }
  EXPECT_FALSE(must_wait("/work", alone));
}

}  // namespace
}  // namespace banyan
