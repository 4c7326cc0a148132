#include "api/typed.h"

#include <gmock/gmock.h>

#include "api/shared_arguments.h"

namespace banyan {
namespace {

using testing::ElementsAre;

BOOST_DEFINE_ENUM_CLASS(SampleMode, fast, default_);

struct SampleArguments {
  BANYAN_POSITIONAL(std::string, name, "Its name", .names = "agent");
  ScopeArguments scope;
  BANYAN_OPTION(std::int64_t, limit, "How many", .letter = 'n', .minimum = 1) = 20;
  BANYAN_OPTION(std::optional<SampleMode>, mode, "How");
  BANYAN_OPTION(bool, continue_, "Go on");
};
BOOST_DESCRIBE_STRUCT(SampleArguments, (), (name, scope, limit, mode, continue_));

struct SamplePlace {
  std::filesystem::path path;
};
BOOST_DESCRIBE_STRUCT(SamplePlace, (), (path));

struct SampleTime {
  IsoTime at;
};
BOOST_DESCRIBE_STRUCT(SampleTime, (), (at));

struct SampleReply : SamplePlace {
  std::optional<SampleMode> mode;
  Omittable<int> count;
  Spread<SampleTime> time;
  Keyed<std::variant<bool, std::string>> facts;
  std::vector<SampleReply> children;
  std::string only_for_text;

  bool is_leaf() const { return children.empty(); }
};
BOOST_DESCRIBE_STRUCT(SampleReply, (SamplePlace), (mode, count, time, facts, is_leaf, children));

TEST(Typed, ParamsFollowTheMembers) {
  const auto params = params_of<SampleArguments>();
  std::vector<std::string_view> names;
  std::ranges::transform(params, std::back_inserter(names), &Param::name);
  ASSERT_THAT(names, ElementsAre("name", "add_dir", "no_sandbox", "limit", "mode", "continue"));
  EXPECT_TRUE(params[0].required && params[0].positional);
  EXPECT_EQ(params[1].type, ParamType::list);
  EXPECT_EQ(params[3].type, ParamType::number);
  EXPECT_EQ(params[3].letter, 'n');
  EXPECT_THAT(params[4].choices, ElementsAre("fast", "default"));
  EXPECT_EQ(params[5].type, ParamType::flag);
}

TEST(Typed, AbsentArgumentsKeepTheirDefaults) {
  const auto absent = arguments_from<SampleArguments>(json::object());
  EXPECT_EQ(absent.limit, 20);
  EXPECT_EQ(absent.mode, std::nullopt);
  const auto given =
      arguments_from<SampleArguments>(parse_json(R"({"add_dir":["a"],"limit":3,"mode":"default","continue":true})"));
  EXPECT_THAT(given.scope.add_dir, ElementsAre("a"));
  EXPECT_EQ(given.limit, 3);
  EXPECT_EQ(given.mode, SampleMode::default_);
  EXPECT_TRUE(given.continue_);
}

struct ForgetfulArguments {
  bool listed;
  std::optional<std::string> forgotten;
};
static_assert(has_more_members<ForgetfulArguments>(std::make_index_sequence<1>()));

TEST(Typed, RepliesTellNullFromLeftOut) {
  const SampleReply reply{{"/a"}, SampleMode::fast, 2, SampleTime(), {{"z", true}, {"a", std::string("x")}}, {{}},
                          "text"};
  EXPECT_EQ(json::serialize(json_of(reply)),
            R"({"path":"/a","mode":"fast","count":2,"at":"1970-01-01T00:00:00Z","facts":{"z":true,"a":"x"},)"
            R"("is_leaf":false,"children":[{"path":"","mode":null,"facts":{},"is_leaf":true,"children":[]}]})");
}

TEST(Typed, PageTypesMatchTheJson) {
  PageTypes types;
  EXPECT_EQ(types.of<std::vector<std::optional<SampleReply>>>(), "(SampleReply | null)[]");
  EXPECT_EQ(types.declarations(), R"(export type SampleMode = "fast" | "default";

export type SampleReply = {
  path: string;
  mode: SampleMode | null;
  count?: number;
  facts: Record<string, boolean | string>;
  is_leaf: boolean;
  children: SampleReply[];
} & Partial<SampleTime>;

export type SampleTime = { at: string };

)");
}

TextOnly sample_text(Request&) { return {"text"}; }
bool sample_answer(Request&, const SampleArguments& given) { return given.continue_; }

TEST(Typed, AHandlersSignatureGivesItsTypes) {
  PageTypes types;
  EXPECT_EQ(handler_of<sample_text>.reply_type(types), "null");
  EXPECT_EQ(handler_of<sample_text>.params().size(), 0);
  EXPECT_EQ(handler_of<sample_answer>.reply_type(types), "boolean");
  EXPECT_EQ(handler_of<sample_answer>.params().size(), 6);
}

}  // namespace
}  // namespace banyan
