// Knowledge and its evidence, and a project's memory.
#include "in_process.h"

namespace banyan {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string price_js(const std::string& body = "  return cents;\n", const std::string& tax = "rate") {
  return "import x;\n\nfunction price() {\n" + body + "}\n\nfunction tax() {\n  return " + tax + ";\n}\n";
}

class KeptKnowledge : public InProcess {
 protected:
  void create(const FileTexts& web = {}) { create_shop({{"price.js", price_js()}}, web); }

  std::string add(const std::string& text, const Texts& evidence = {}) {
    json::object arguments{{"text", text}};
    if (!evidence.empty()) arguments["evidence"] = to_array(evidence);
    return command("knowledge.add", arguments)["/id"];
  }

  Answered show(const std::string& id) { return command("knowledge.show", {{"id", id}}); }
  Texts standing(const std::string& id) { return show(id).each("/evidence", {"/state", "/label"}); }
  Texts search(const Texts& words) {
    return command("knowledge.search", {{"words", to_array(words)}}).each("", {"/text"});
  }
};

TEST_F(KeptKnowledge, EvidenceHoldsWhileItsLinesOnlyMove) {
  create();
  const std::string id = add("Prices are in cents", {"api:price.js:3-5"});
  EXPECT_EQ(show(id)["/evidence/0/project"], "api");
  EXPECT_EQ(show(id)["/evidence/0/content"], "function price() {\n  return cents;\n}\n");
  std::string crlf = "\ufeff";
  std::string utf16 = "\xff\xfe";
  for (const char letter : price_js()) {
    crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
    utf16 += {letter, '\0'};
  }
  for (const auto& [content, expected] : std::vector<std::pair<std::string, std::string>>{
           {"// a\n// b\n" + price_js(), "holds api:price.js:5-7"},
           {price_js("  return cents;\n", "vat"), "holds api:price.js:3-5"},
           {crlf, "holds api:price.js:3-5"},
           {utf16, "holds api:price.js:3-5"},
           {"function price() {\n  return cents;\n}", "holds api:price.js:1-3"},
           {price_js("  return euros;\n"), "changed api:price.js:3-5"},
           {price_js("  log();\n  return cents;\n"), "changed api:price.js:3-5"},
           {"", "changed api:price.js:3-5"},
           {price_js(), "holds api:price.js:3-5"}}) {
    write("api/price.js", content);
    EXPECT_EQ(standing(id), Texts{expected}) << content;
  }
  fs::create_directory(path("api/lib"));
  fs::rename(path("api/price.js"), path("api/lib/cost.js"));
  EXPECT_EQ(standing(id), Texts{"holds api:lib/cost.js:3-5"});
  EXPECT_EQ(command("knowledge.list", {{"suspect", true}})[""], "[]");
  fs::remove(path("api/lib/cost.js"));
  EXPECT_EQ(standing(id), Texts{"gone api:price.js:3-5"});
  EXPECT_THAT(command("knowledge.list", {{"suspect", true}}).text, HasSubstr("SUSPECT\n  Prices are in cents"));
}

TEST_F(KeptKnowledge, ACopyOfTheLinesDoesNotHideThatTheyChanged) {
  const auto twice = [](const std::string& first, const std::string& second) {
    return "a() {\n  return " + first + ";\n}\n\nb() {\n  return " + second + ";\n}\n";
  };
  create({{"f.js", twice("1", "1")}, {"g.js", twice("1", "1")}});
  const std::string id = add("b gives one", {"web:f.js:6"});
  write("web/f.js", twice("1", "2"));
  EXPECT_EQ(standing(id), Texts{"changed web:f.js:6"});
  write("web/f.js", "// top\n" + twice("2", "1"));
  EXPECT_EQ(standing(id), Texts{"holds web:f.js:7"});
}

TEST_F(KeptKnowledge, OnlyConfirmingOrNewEvidenceEndsTheSuspicion) {
  create();
  const std::string id = add("Prices are in cents", {"api:price.js:4"});
  write("api/price.js", "// new\n" + price_js("  return euros;\n"));
  EXPECT_EQ(command("knowledge.update", {{"id", id}, {"text", "Prices are in euros"}})["/suspect"], "true");
  const Answered confirmed = tool("remember", {{"id", id}});
  EXPECT_EQ(confirmed["/suspect"], "false");
  EXPECT_EQ(confirmed["/evidence/0/label"], "api:price.js:5");
  EXPECT_EQ(confirmed["/evidence/0/content"], "  return euros;\n");

  write("api/price.js", "all different\n");
  command_refuses("knowledge.confirm", {{"id", id}}, "nothing clearly stands in place of api:price.js:5");
  EXPECT_EQ(command("knowledge.update", {{"id", id}, {"evidence", to_array({"api:price.js"})}})["/suspect"], "false");
  EXPECT_EQ(command("knowledge.update", {{"id", id}, {"no_evidence", true}})["/evidence"], "[]");
  EXPECT_THAT(command("knowledge.forget", {{"id", id}}).text, HasSubstr("Prices are in euros"));
  EXPECT_EQ(search({"euros"}), Texts{});
}

TEST_F(KeptKnowledge, EvidenceMustBeLinesThatAProjectHas) {
  create({{"é b.txt", "one\n"}, {"bin", std::string(2, '\0')}, {"big", std::string(16'001, 'x')}});
  write("outside", "secret\n");
  fs::create_symlink(path("outside"), path("api/link"));
  const auto refuses = [&](const std::string& reference, const std::string& message) {
    tool_refuses("remember", {{"text", "x"}, {"evidence", to_array({reference})}}, message);
  };
  refuses("api:price.js:10", "has 9 lines");
  refuses("api:price.js:5-3", "names no lines");
  refuses("nope:price.js:1", "names no root");
  refuses("api:link:1", "outside");
  refuses("web:bin", "binary");
  refuses("web:big", "limit of 16000");
  enter("api", "/");
  refuses(path("outside"), "outside");
  enter("web");
  EXPECT_EQ(command("knowledge.list")[""], "[]");
  EXPECT_EQ(standing(add("x", {"é b.txt:1"})), Texts{"holds web:é b.txt:1"});
}

TEST_F(KeptKnowledge, EvidenceFollowsItsProjectAndIsHiddenFromAScopeWithoutIt) {
  create({{"key.js", "hidden words\n"}});
  const std::string id = add("Both", {"api:price.js:1", "web:key.js:1"});
  command("project.rename", {{"old", "web"}, {"new", "site"}});
  fs::rename(path("web"), path("moved"));
  EXPECT_THAT(show(id).each("/evidence", {"/state"}), ElementsAre("holds", "out of scope"));
  EXPECT_EQ(show(id)["/evidence/0/label"], "api:price.js:1");
  EXPECT_THAT(show(id)[""] + tool("recall", {{"id", id}}).text + tool("knowledge_export").text,
              Not(ContainsRegex("hidden|key\\.js")));
  tool("remember", {{"id", id}, {"evidence", to_array({"api:price.js:4"})}});
  command("project.relocate", {{"name", "site"}, {"dir", "moved"}});
  EXPECT_THAT(standing(id), ElementsAre("holds api:price.js:4", "holds site:key.js:1"));
}

TEST_F(KeptKnowledge, SearchTakesEveryWordAsPlainText) {
  create();
  const Texts texts{"Call getUserName() with \"NOT\" set", "価格はセントです", "Éclairs cost 5 €"};
  for (const std::string& text : texts) add(text);
  EXPECT_EQ(search({"username"}), Texts{texts[0]});
  EXPECT_EQ(search({"\"NOT\"", "name()"}), Texts{texts[0]});
  EXPECT_EQ(search({"価格"}), Texts{texts[1]});
  EXPECT_EQ(search({"éCLAIR", "5"}), Texts{texts[2]});
  EXPECT_EQ(search({"call", "OR", "cost"}), Texts{});
  EXPECT_EQ(search({"*"}), Texts{});
}

using ProjectMemory = InProcess;

TEST_F(ProjectMemory, IsRecalledByItsWordsOrItsIdUntilItIsForgotten) {
  create_shop();
  const std::string id = tool("remember", {{"text", "Éclair prices are in cents.\r\n100% of them."}})["/id"];
  EXPECT_EQ(tool("remember", {{"text", "Éclair prices are in cents.\n100% of them.\n"}})["/id"], id);
  tool("remember", {{"text", "Cart prices round up"}, {"root", "web"}});
  EXPECT_THAT(tool("recall", {{"query", "CENTS éclair"}}).text, HasSubstr("in cents.\n  100% of them"));
  EXPECT_THAT(tool("recall", {{"query", "round"}}).text,
              HasSubstr("No memories match in api.\nnote: The root web has 1"));
  EXPECT_EQ(tool("recall", {{"query", ".*"}})[""], "[]");
  EXPECT_EQ(tool("recall", {{"id", id}})["/0/project"], "api");
  EXPECT_THAT(tool("forget", {{"id", id}}).text, HasSubstr("in cents"));
  tool_refuses("recall", {{"id", id}}, "no memory");
  tool_refuses("remember", {{"text", " "}}, "empty");
  tool_refuses("remember", {{"text", std::string(4001, 'x')}}, "limit of 4000");
  tool_refuses("remember", {{"text", "x"}, {"root", "nope"}}, "no root is named nope");
}

TEST_F(ProjectMemory, FollowsAProjectIntoAWorkspaceAndThroughRenamingAndRelocation) {
  enter("api");
  tool("remember", {{"text", "Uses tabs"}});
  enter(".");
  create_shop();
  command("project.rename", {{"old", "api"}, {"new", "server"}});
  fs::rename(path("api"), path("moved"));
  command("project.relocate", {{"name", "server"}, {"dir", "moved"}});
  EXPECT_THAT(command("memory.list").text, ContainsRegex("server[^\n]*\n  Uses tabs"));
  enter("api");
  EXPECT_THAT(tool("recall").text, HasSubstr("No memories"));
}

TEST_F(ProjectMemory, OutsideTheScopeIsReachedOnlyByAPerson) {
  enter("other");
  const std::string id = tool("remember", {{"text", "Private plan"}})["/id"];
  for (const char* workspace : {"", "/"}) {
    enter("app", workspace);
    EXPECT_EQ(tool("recall").text, "No memories in app.\n");
    tool_refuses("recall", {{"id", id}}, "no memory");
    tool_refuses("forget", {{"id", id}}, "no memory");
    tool_refuses("recall", {{"root", path("other").string()}}, "no root is named");
  }
  enter("app");
  EXPECT_EQ(command("memory.list", {{"all", true}})["/0/project"], path("other").string());
  command("memory.forget", {{"id", id}});
  enter("other");
  EXPECT_EQ(command("memory.list")[""], "[]");
}

}  // namespace
}  // namespace banyan
