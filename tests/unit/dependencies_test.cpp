// The graph of the projects' dependencies, and links on the mainline. The real package managers are in
// siblings.test.js.
#include "deps/installer_stand_in.h"
#include "deps/version_range.h"
#include "in_process.h"

namespace banyan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(VersionRanges, FollowEachEcosystem) {
  using enum PackageKind;
  struct Case {
    PackageKind kind;
    const char* range;
    const char* inside;
    const char* outside;
  };
  for (const auto& [kind, range, inside, outside] : std::initializer_list<Case>{
           {node, "^3.0.1", "3.10.0", "4.0.0"},
           {node, "^3.0.1", "3.0.1", "3.0.0"},
           {node, "^0.2.3", "0.2.9", "0.3.0"},
           {node, "^0.0.3", "0.0.3", "0.0.4"},
           {node, "~1.2", "1.2.7", "1.3.0"},
           {node, "1.x", "1.9.0", "2.0.0"},
           {node, "1.2.3", "1.2.3", "1.2.4"},
           {node, "1.0.0 - 2.1", "2.1.5", "2.2.0"},
           {node, ">= 1.2 < 2 || ^4", "4.1.0", "3.0.0"},
           {cargo, "1.2", "1.9.0", "2.0.0"},
           {cargo, "0.3", "0.3.5", "0.4.0"},
           {cargo, "=1.2.3", "1.2.3", "1.2.4"},
           {cargo, ">=1, <1.5", "1.4.9", "1.5.0"},
           {python, ">=3.1.0", "3.2.0.dev", "3.0.6"},
           {python, "~=2.2", "2.9", "3.0"},
           {python, "~=2.2.1", "2.2.5", "2.3.0"},
           {python, "==1.4.*", "1.4.2", "1.5"},
           {python, "==1.4", "1.4.0", "1.4.1"},
           {python, ">1,!=1.5", "1.0.1", "1.5.0"},
           {python, "^2.1", "2.5.0", "3.0.0"},
       }) {
    EXPECT_TRUE(version_fits(kind, inside, range)) << inside << " in " << range;
    EXPECT_FALSE(version_fits(kind, outside, range)) << outside << " in " << range;
  }
  for (const char* any : {"", "*", "latest", "workspace:^", "github:someone/lib#v1"}) {
    EXPECT_TRUE(version_fits(node, "7.0.0", any)) << any;
  }
}

TEST(Installers, AreToldFromOtherCommands) {
  for (const Texts& words : {Texts{"npm", "ci"}, {"pnpm", "-r", "add", "x"}, {"yarn"}, {"yarn", "--frozen-lockfile"}}) {
    EXPECT_TRUE(installs_packages(words)) << words.back();
  }
  for (const Texts& words : {Texts{"npm"}, {"npm", "run", "install"}, {"yarn", "build"}, {"yarn", "--version"}}) {
    EXPECT_FALSE(installs_packages(words)) << words.back();
  }
}

std::string node_package(const std::string& name, const std::string& version, const std::string& more = "") {
  return R"({"name":")" + name + R"(","version":")" + version + '"' + (more.empty() ? "" : ',' + more) + '}';
}

std::string python_package(const std::string& name, const std::string& needs = "") {
  return "[project]\nname = \"" + name + "\"\nversion = \"1.2\"\ndependencies = [" + needs + "]\n";
}

class ProjectGraph : public InProcess {
 protected:
  /// In the order of their names.
  void create(const std::map<std::string, FileTexts>& projects) {
    Texts folders;
    for (const auto& [name, files] : projects) {
      write_all(name, files);
      folders.push_back(path(name));
    }
    command("workspace.create", {{"name", "shop"}, {"dirs", to_array(folders)}});
    enter(projects.begin()->first, "shop");
  }

  void create_node_pair(const std::string& version = "1.4.0") {
    create({{"app",
             {{"package.json", node_package("app", "1.0.0", R"("dependencies":{"@shop/lib":"^1.1.0"})")},
              {"node_modules/.package-lock.json", "{}"},
              {"node_modules/@shop/lib/package.json", node_package("@shop/lib", "1.1.0")},
              {"node_modules/@shop/lib/index.js", "installed"}}},
            {"lib", {{"package.json", node_package("@shop/lib", version)}, {"index.js", "sibling"}}}});
  }

  Texts uses(const Texts& fields = {"/manifest", "/provider", "/range", "/copy"}) {
    return command("deps").each("/uses", fields);
  }
};

TEST_F(ProjectGraph, NamesTheLoadedCopyAndIsAlwaysCurrent) {
  create_node_pair();
  EXPECT_EQ(command("deps").text,
            "lib provides @shop/lib 1.4.0 (node)\napp provides app 1.0.0 (node)\n\napp uses @shop/lib ^1.1.0: loads "
            "the installed 1.1.0, not the sibling lib (`banyan link` changes that)\n");
  write("lib/package.json", "\xEF\xBB\xBF" + node_package("@shop/lib", "2.0.0") + "\r\n");
  EXPECT_THAT(tool("dependencies").text, HasSubstr("2.0.0 is outside the range; `banyan link` overrides"));
  write("lib/package.json", "{");
  const Answered broken = command("deps");
  EXPECT_THAT(broken.notices, HasSubstr("cannot read lib:package.json"));
  EXPECT_THAT(broken.text, HasSubstr("No root depends on another"));
}

TEST_F(ProjectGraph, ReadsNodeWorkspacesAliasesAndLockfiles) {
  create({{"a",
           {{"package.json", "{}"},
            {"pnpm-workspace.yaml", "packages: ['ui/*', '!ui/old']\ncatalog:\n  core: ^2.0.0\n"},
            {"ui/web/package.json", node_package("web", "1.0.0", R"("dependencies":{"core":"catalog:"})")},
            {"ui/old/package.json", node_package("old", "1.0.0", R"("dependencies":{"core":"1"})")}}},
          {"b", {{"package.json", R"({"devDependencies":{"other":"npm:core@~2.1"}})"}}},
          {"c", {{"package.json", "{}"}, {"yarn.lock", "core@^2.0.0:\n  version \"2.0.5\"\n"}}},
          {"kit",
           {{"package.json", R"({"workspaces":["parts/**"]})"},
            {"parts/deep/core/package.json", node_package("core", "2.1.0")}}}});
  EXPECT_THAT(uses(), ElementsAre("a:ui/web/package.json kit ^2.0.0 none", "b:package.json kit ~2.1 none",
                                  "c:package.json kit ^2.0.5 installed"));
}

TEST_F(ProjectGraph, ReadsEachWayToDeclareAPythonDependency) {
  create({{"a", {{"pyproject.toml", python_package("a", R"("Shop.Lib[fast] >=1.0,<2 ; os_name == 'posix'")")}}},
          {"b", {{"pyproject.toml", "[tool.poetry.dependencies]\nshop-lib = { version = \"^1.1\" }\n"}}},
          {"c", {{"requirements.txt", "# pinned\r\nshop_lib==1.0 \\\r\n  --hash=sha256:00\r\n"}}},
          {"d", {{"setup.py", "setup(name='d', install_requires=[\n  'six',  # old\n  'shop-lib~=1.2',\n])\n"}}},
          {"e", {{"setup.cfg", "[options]\ninstall_requires =\n    six\n    shop-lib>1\n"}}},
          {"f", {{"requirements.txt", "-e ../lib\n"}}},
          {"lib", {{"pyproject.toml", python_package("shop-lib")}}}});
  EXPECT_THAT(uses({"/consumer", "/range", "/fits"}),
              ElementsAre("a >=1.0,<2 true", "b ^1.1 true", "c ==1.0 false", "d ~=1.2 true", "e >1 true", "f  true"));
}

TEST_F(ProjectGraph, ReadsGoAndCargo) {
  create({{"a", {{"go.mod", "module a\r\n\r\nrequire (\r\n\texample.invalid/lib/v2 v2.1.0 // indirect\r\n)\r\n"}}},
          {"b", {{"go.mod", "module b\nrequire example.invalid/lib v1.0.0\n"}}},
          {"c",
           {{"Cargo.toml",
             "[workspace]\nmembers = [\"tool\"]\n[workspace.dependencies]\nx = { package = \"leaf\", version = \"0.3\" "
             "}\n"},
            {"Cargo.lock", "[[package]]\nname = \"leaf\"\nversion = \"0.3.1\"\n"},
            {"tool/Cargo.toml", "[package]\nname = \"tool\"\n[dependencies]\nx.workspace = true\n"}}},
          {"d", {{"Cargo.toml", "[package]\nname = \"d\"\n[dependencies]\nleaf = { path = \"../lib\" }\n"}}},
          {"lib",
           {{"go.mod", "module example.invalid/lib/v2\n"},
            {"Cargo.toml", "[package]\nname = \"leaf\"\nversion = \"0.3.4\"\n"}}}});
  EXPECT_THAT(uses({"/manifest", "/fits", "/copy"}),
              ElementsAre("a:go.mod true installed", "b:go.mod false installed", "c:tool/Cargo.toml true installed",
                          "d:Cargo.toml true sibling"));
  EXPECT_THAT(command("deps").text, HasSubstr("c:tool uses leaf 0.3: loads the installed 0.3.1"));
}

TEST_F(ProjectGraph, BreaksACycleAtADependencyForDevelopment) {
  create({{"app", {{"package.json", node_package("app", "1.0.0", R"("dependencies":{"mid":"1"})")}}},
          {"mid", {{"package.json", node_package("mid", "1.0.0", R"("dependencies":{"base":"1"})")}}},
          {"zero", {{"package.json", node_package("base", "1.0.0", R"("devDependencies":{"mid":"1"})")}}}});
  EXPECT_THAT(command("deps").each("/roots", {"/name"}), ElementsAre("zero", "mid", "app"));
}

TEST_F(ProjectGraph, SuggestsACheckoutBesideAProject) {
  write_all("lib", {{"package.json", node_package("@shop/lib", "1.0.0")}});
  write_all("six", {{"package.json", node_package("something-else", "1.0.0")}});
  create({{"app", {{"package.json", R"({"dependencies":{"@shop/lib":"1","six":"1"}})"}}}});
  EXPECT_THAT(command("context.list").each("/suggestions", {"/path"}), ElementsAre(path("lib").string()));
}

TEST_F(ProjectGraph, LinksOutsideTheRangeAndPutsBackWhatWasThere) {
  create_node_pair("2.0.0");
  const FileTexts before = picture("app");
  EXPECT_THAT(command("link").text, HasSubstr("loads the sibling lib, linked, though 2.0.0 is outside the range"));
  EXPECT_EQ(read("app/node_modules/@shop/lib/index.js"), "sibling");
  EXPECT_THAT(command("link", {{"remove", true}}).text, HasSubstr("loads the installed 1.1.0"));
  EXPECT_EQ(picture("app"), before);
}

TEST_F(ProjectGraph, ALinkGoesWithItsDependency) {
  create_node_pair();
  command("link");
  write("app/package.json", "{}");
  command("link");
  EXPECT_EQ(read("app/node_modules/@shop/lib/index.js"), "installed");
}

TEST_F(ProjectGraph, LinksBothPartsOfAPythonNamespaceAndWhatTheyNeed) {
  create(
      {{"app",
        {{"pyproject.toml", python_package("app", R"("shop-cart")")},
         {".venv/pyvenv.cfg", ""},
         {".venv/lib/python3.11/site-packages/shop_cart-1.0.dist-info/METADATA", ""}}},
       {"cart", {{"pyproject.toml", python_package("shop-cart", R"("shop-tax")")}, {"src/shop/cart.py", "cart"}}},
       {"tax", {{"pyproject.toml", python_package("shop-tax")}, {"shop/tax.py", "tax"}, {"tests/__init__.py", ""}}}});
  const FileTexts before = picture("app");
  const std::string said = command("link").text;
  EXPECT_THAT(said, HasSubstr("app uses shop-tax through cart: loads the sibling tax, linked"));
  EXPECT_THAT(said, HasSubstr("there is no virtual environment in cart"));
  EXPECT_THAT(said, testing::Not(HasSubstr("cart:.")));
  EXPECT_EQ(read("app/.venv/banyan-links/shop_cart/shop/cart.py"), "cart");
  EXPECT_EQ(read("app/.venv/banyan-links/shop_tax/shop/tax.py"), "tax");
  EXPECT_FALSE(fs::exists(path("app/.venv/banyan-links/shop_tax/tests")));
  command("link", {{"remove", true}});
  EXPECT_EQ(picture("app"), before);
}

TEST_F(ProjectGraph, NeverReplacesOrDeletesWhatSomeoneWrote) {
  const std::string needs = "[package]\nname = \"app\"\n[dependencies]\nleaf = \"1\"\n";
  create({{"app",
           {{"go.mod", "module app\nrequire example.invalid/lib v1.0.0\n"},
            {"go.work", "use .\n"},
            {"Cargo.toml", needs}}},
          {"lib", {{"go.mod", "module example.invalid/lib\n"}, {"Cargo.toml", "[package]\nname = \"leaf\"\n"}}}});
  EXPECT_THAT(command("link").text, HasSubstr("app:go.work is the project's own"));
  write("app/.cargo/config.toml", read("app/.cargo/config.toml") + "[alias]\nt = \"test\"\n");
  command("link", {{"remove", true}});
  EXPECT_EQ(read("app/go.work"), "use .\n");
  EXPECT_EQ(read("app/.cargo/config.toml"), "[alias]\nt = \"test\"\n");
  EXPECT_FALSE(fs::exists(path("app/.cargo/.gitignore")));
}

TEST_F(ProjectGraph, WritesThroughNoLinkAndUnderNoOddName) {
  write("elsewhere/kept", "");
  create({{"a", {{"package.json", R"({"dependencies":{"lib":"1"}})"}}},
          {"b", {{"package.json", R"({"dependencies":{"../../elsewhere/x":"npm:lib@1"}})"}}},
          {"lib", {{"package.json", node_package("lib", "1.0.0")}}}});
  fs::create_directory_symlink("../elsewhere", path("a/node_modules"));
  const FileTexts before = picture("elsewhere");
  EXPECT_THAT(command("link").text, Not(HasSubstr("loads the sibling")));
  EXPECT_EQ(picture("elsewhere"), before);
}

TEST_F(ProjectGraph, UnrelatedProjectsGetNoLinks) {
  create({{"a", {{"package.json", node_package("a", "1.0.0")}}}, {"b", {{"go.mod", "module b\n"}}}});
  const FileTexts before = picture("a");
  EXPECT_EQ(command("link").text, "No project depends on another.\n");
  EXPECT_THAT(uses(), IsEmpty());
  EXPECT_EQ(picture("a"), before);
}

}  // namespace
}  // namespace banyan
