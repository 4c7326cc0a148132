#include <gmock/gmock.h>
#include <sys/socket.h>

#include <array>
#include <semaphore>

#include "base/pause.h"
#include "rpc/line_reader.h"
#include "rpc/parse_message.h"
#include "rpc/peer.h"

namespace banyan {
namespace {

class RpcWire : public testing::Test {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), 0);
    near = Fd(ends[0]);
    far = Fd(ends[1]);
  }

  void send_text(std::string_view text) const { ASSERT_EQ(send(near.get(), text.data(), text.size(), 0), text.size()); }

  Fd near;
  Fd far;
  Wakeup never;
};

TEST_F(RpcWire, ALineOverTheLimitKeepsItsIdAndSparesTheNext) {
  send_text(R"({"params":[")" + std::string(10'000, 'x') +
            R"(\"]"],"id":7})"
            "\nshort\nunended");
  near.close();
  LineReader reader(far.get(), never, 100);
  EXPECT_EQ(json::serialize(reader.next().value().too_long.value().envelope()), R"({"params":null,"id":7})");
  EXPECT_EQ(reader.next().value().text, "short");
  EXPECT_EQ(reader.next().value().text, "unended");
  EXPECT_FALSE(reader.next());
}

TEST_F(RpcWire, AnErrorArrivesWithItsKindAndItsHint) {
  Peer server(far.get(), far.get(),
              {.on_request = [](const auto&...) -> json::value { throw Error(ErrorKind::refused, "no", "Ask."); }});
  Peer client(near.get(), near.get(), {});
  server.start();
  client.start();
  try {
    client.call("try", json::object());
    ADD_FAILURE() << "It succeeded.";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::refused);
    EXPECT_STREQ(error.what(), "no");
    EXPECT_EQ(error.hint(), "Ask.");
  }
}

TEST_F(RpcWire, ASlowRequestHoldsUpNoOtherAndHearsOfItsCancellation) {
  std::stop_source cancel;
  std::binary_semaphore cancelled(0);
  Peer client(near.get(), near.get(), {});
  const auto answer = [&](const std::string& method, const json::value& params, const std::stop_token& stop) {
    if (method == "echo") return params;
    EXPECT_EQ(string_at(client.call("echo", json::object{{"said", "hi"}}), "said"), "hi");
    cancel.request_stop();
    if (!pause_for(std::chrono::seconds(10), stop)) cancelled.release();
    return json::value();
  };
  Peer server(far.get(), far.get(), {.on_request = answer});
  server.start();
  client.start();
  EXPECT_THROW(client.call("slow", json::object(), cancel.get_token()), Error);
  EXPECT_TRUE(cancelled.try_acquire_for(std::chrono::seconds(10)));
}

TEST_F(RpcWire, JunkIsAnsweredWithAnErrorAndEndsNothing) {
  Peer server(far.get(), far.get(), {});
  server.start();
  send_text("{oops\n[1]\n");
  LineReader reader(near.get(), never, 1000);
  const auto next_code = [&] { return integer_at(member(parse_message(reader.next().value().text), "error"), "code"); };
  EXPECT_EQ(next_code(), RpcError::parse_error);
  EXPECT_EQ(next_code(), RpcError::invalid_request);
}

TEST_F(RpcWire, ACallFailsWhenTheOtherEndLeaves) {
  Peer client(near.get(), near.get(), {});
  client.start();
  shutdown(far.get(), SHUT_WR);
  EXPECT_THAT([&] { client.call("wait", json::object()); },
              testing::ThrowsMessage<RpcError>(testing::HasSubstr("closed")));
}

TEST(RpcMessage, HalfASurrogatePairReadsAsTheReplacementCharacter) {
  EXPECT_EQ(json::serialize(parse_message(R"("\ud83d \ud83d\ude00 \\ud83d \ude00")")),
            "\"\ufffd 😀 \\\\ud83d \ufffd\"");
}

}  // namespace
}  // namespace banyan
