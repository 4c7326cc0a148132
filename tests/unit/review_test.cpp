#include "in_process.h"

namespace banyan {
namespace {

using Reviewing = InProcess;

TEST_F(Reviewing, PairsMovedFilesAndGivesTheHunksOfACheckpointsDiff) {
  create_shop({{"old/a", "twin\n"}, {"old/b", "twin\n"}, {"edited", "one\ntwo\n"}});
  const std::string from = command("checkpoint.create")["/id"];
  fs::rename(path("api/old"), path("api/new"));
  write("api/edited", "one\nthree");
  const Answered review = command("review.checkpoints", {{"from", from}});
  EXPECT_EQ(review.each("/files", {"/path", "/status"}), (Texts{"edited modified", "new/a renamed", "new/b renamed"}));
  EXPECT_EQ(review["/files/2/renamed_from"], "old/b");
  EXPECT_EQ(review["/files/0/hunks/0/lines/2"], R"({"kind":"added","text":"three","new_line":2,"no_newline":true})");
  options.json = true;
  EXPECT_EQ(command("checkpoint.diff", {{"from", from}, {"patch", true}})["/files/0/hunks"], review["/files/0/hunks"]);
}

}  // namespace
}  // namespace banyan
