#include "in_process.h"
#include "symbols/code_text.h"
#include "symbols/file_purpose.h"
#include "symbols/name_uses.h"

namespace banyan {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Every `yes` must stay, and every `no` must go.
void expect_code(const std::string& file, const std::string& source) {
  const std::string code = code_of(source, file);
  ASSERT_EQ(code.size(), source.size());
  EXPECT_EQ(lines_with_word(code, "yes"), lines_with_word(source, "yes")) << code;
  EXPECT_THAT(lines_with_word(code, "no"), testing::IsEmpty()) << code;
  for (std::size_t size = 0; size < source.size(); ++size) {
    EXPECT_EQ(code_of(source.substr(0, size), file).size(), size);
  }
}

TEST(CodeText, JavaScript) {
  expect_code("a.tsx", R"(yes('no', "no \" no") // no
/* no
   no */ yes
`no ${yes(`no ${ {a: 1}.a }`)} no
no ${yes}`
s.replace(/["'`/*]no/g, yes)
a = b / yes / c
<p>Don't {yes} won't</p>
<a href="no">http://a.b {yes}</a>
'half edited yes
yes)");
}

TEST(CodeText, Python) {
  expect_code("a.py", R"(__all__ = [
    "yes",
]
"""no
'no' "no" # no
"""
f"no {yes!r:>{w}} {{no}} {d['no']:#x}"
def f(a: "yes", b="no"): pass
def g() -> t.Optional["yes"]: pass
x: list["a.yes"] = {"no": "no", 1: d["no"]}#no
y: Literal["no"] = t.cast("yes", 1)
r'no\'' if"no{no}" else yes
)");
}

TEST(CodeText, CompiledLanguages) {
  expect_code("a.cpp", "f('\"', yes, \"no\");\n1'000 + yes + 1'0;\nR\"x(no )\" no\nno)x\" yes\n#define A yes // no\n");
  expect_code("a.go", "f(`no\\`, yes)\nf('\\'', yes, '\"')\n`no\n// no`; yes\n");
  expect_code("a.rs", "fn f<'a>(a: &'a yes) {}\nr#\"no \" no\"#; yes\nprintln!(\"no {yes:?} {{no}}\n no\");\n");
  expect_code("a.cs", "f(@\"no\\\", yes);\n$\"no {yes}\";\n");
  expect_code("a.kt", "\"no $yes no\"\n\"no ${a.yes()}\"\n");
}

TEST(CodeText, Scripts) {
  expect_code("run", "#!/bin/bash\necho $# yes # no\necho \"no $(yes \"no\") no\"\n");
  expect_code("a.rb", "puts \"no #{yes}\", 'no #{no}' # no\n");
  EXPECT_EQ(code_of("a // 'b'", "a.unknown"), "a // 'b'");
}

TEST(CodeText, DeepNestingDoesNotOverflowTheStack) {
  std::string source;
  for (int i = 0; i < 100'000; ++i) source += "`${";
  EXPECT_EQ(code_of(source, "a.js").size(), source.size());
}

TEST(FilePurpose, FollowsConventions) {
  for (const char* path : {"test/a.js", "a/__tests__/b.ts", "a_test.go", "src/test_a.py", "a.spec.ts", "CartTest.java",
                           "examples/a/b.js", "conftest.py"}) {
    EXPECT_TRUE(is_test_or_example(path)) << path;
  }
  for (const char* path : {"lib/latest.js", "src/flask/testing.py", "contest/a.c", "inspect.py", "src/Latest.java"}) {
    EXPECT_FALSE(is_test_or_example(path)) << path;
  }
}

class AllRoots : public InProcess {};

TEST_F(AllRoots, GrepListsFilesCountsAndSpansLines) {
  create_shop({{"a.txt", "one\ntwo\none two\n"}, {"b.txt", "none\n"}}, {{"c.txt", "\xEF\xBB\xBFone\r\ntwo\r\n"}});
  EXPECT_EQ(tool("grep", {{"pattern", "two"}, {"files_only", true}}).text, "api:a.txt\nweb:c.txt\n");
  EXPECT_EQ(tool("grep", {{"pattern", "two"}, {"count", true}}).text, "api:a.txt:2\nweb:c.txt:1\n[3 lines in all.]\n");
  EXPECT_EQ(tool("grep", {{"pattern", "one"}, {"files_only", true}, {"offset", 2}}).text,
            "api:b.txt\n[Showing 3-3 of 3 matching files.]\n");
  const std::string spanning = "api:a.txt:1:one\napi:a.txt:2:two\nweb:c.txt:1:one\nweb:c.txt:2:two\n";
  EXPECT_EQ(tool("grep", {{"pattern", "one\\ntwo"}, {"multiline", true}}).text, spanning);
  EXPECT_EQ(tool("grep", {{"pattern", "one\ntwo"}, {"multiline", true}, {"fixed", true}}).text, spanning);
  EXPECT_EQ(tool("grep", {{"pattern", "^one\\n"}, {"multiline", true}}).text, "api:a.txt:1:one\nweb:c.txt:1:one\n");
  tool_refuses("grep", {{"pattern", "one\ntwo"}}, "multiline");
}

TEST_F(AllRoots, AnUnknownRootIsGuessedOnlyWhereNoOtherHasThePath) {
  create_shop({{"own.txt", "api\n"}, {"both.txt", "api\n"}}, {{"both.txt", "web\n"}, {"far.txt", "web\n"}});
  EXPECT_THAT(tool("read", {{"path", "nope:own.txt"}}).text, StartsWith("note: No root is named nope"));
  tool_refuses("read", {{"path", "nope:both.txt"}}, "api:both.txt or web:both.txt");
  tool_refuses("read", {{"path", "nope:far.txt"}}, "mean web:far.txt\\?");
  tool_refuses("grep", {{"pattern", "a"}, {"path", "nope:"}}, "api: or web:");
}

TEST_F(AllRoots, ProposalToolsAndAdviceComeWithAProjectsFirstProposal) {
  create_shop();
  options.session = command("tool.open")["/session"];
  EXPECT_THAT(command("mcp.listed")["/unlisted"],
              testing::AllOf(HasSubstr("submit_proposals"), HasSubstr("ledger_read"), HasSubstr("member_start")));
  EXPECT_THAT(command("mcp.open").text, testing::AllOf(HasSubstr("find_references"), Not(HasSubstr("roposal"))));
  command("proposal.create", {{"proposals", json::array{"web/add-field"}}});
  EXPECT_THAT(command("mcp.listed")["/unlisted"], Not(HasSubstr("proposal")));
  EXPECT_THAT(command("mcp.open").text, HasSubstr("Proposal, only in web,"));
}

}  // namespace
}  // namespace banyan
