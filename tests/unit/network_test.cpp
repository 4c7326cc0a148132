// The network's rules as pure functions. Nothing here connects.
#include <gmock/gmock.h>

#include "base/ids.h"
#include "gate/dns.h"
#include "gate/proxy.h"
#include "gate/proxy_request.h"
#include "network/network_log.h"
#include "network/remotes.h"
#include "store/database.h"

namespace banyan {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::vector<std::string> host_texts(const KnownHosts& known) {
  std::vector<std::string> texts;
  texts.reserve(known.hosts.size());
  for (const AllowedHost& allowed : known.hosts) texts.push_back(allowed.host.text());
  return texts;
}

class NetworkFiles : public testing::Test {
 protected:
  ~NetworkFiles() override { fs::remove_all(home); }

  const fs::path home = fs::canonical(private_directory(fs::temp_directory_path() / new_id('n')));
};

TEST(Network, ClassesAddressesHoweverTheyAreSpelled) {
  const std::vector own{Address::parse("192.0.2.10").value(), Address::parse("2001:db8::10").value()};
  const auto expect = [&](AddressClass wanted, std::initializer_list<const char*> texts) {
    for (const char* text : texts) EXPECT_EQ(class_of(Address::parse(text).value(), own), wanted) << text;
  };
  expect(AddressClass::local, {"127.0.0.1", "127.255.0.9", "127.1", "2130706433", "0x7f000001", "0177.0.0.1", "0",
                               "::", "::1", "::ffff:127.0.0.1", "::ffff:0.0.0.0", "192.0.2.10", "2001:DB8:0::10"});
  expect(AddressClass::restricted, {"169.254.169.254", "0xa9fea9fe", "::ffff:a9fe:a9fe", "64:ff9b::a9fe:a9fe",
                                    "2002:7f00:1::", "::127.0.0.1", "100.100.100.200", "168.63.129.16", "fd00:ec2::254",
                                    "fe80::1", "ff02::1", "224.0.0.251", "255.255.255.255", "0.0.0.1"});
  expect(AddressClass::remote, {"203.0.113.5", "10.0.0.1", "192.0.2.11", "2001:db8::11", "64:ff9b::cb00:7105"});
}

TEST(Network, AHostHasOneSpelling) {
  for (const auto& [typed, wanted] :
       std::vector<std::pair<std::string, std::string>>{{"Example.COM.", "example.com"},
                                                        {"*.Example.com:22", "*.example.com:22"},
                                                        {"0x7f.1:5432", "localhost:5432"},
                                                        {"[::1]:80", "localhost:80"},
                                                        {"app.localhost", "localhost"},
                                                        {"3405803781", "203.0.113.5"},
                                                        {"::ffff:203.0.113.5", "203.0.113.5"},
                                                        {"[2001:DB8:0::1]:22", "[2001:db8::1]:22"}}) {
    EXPECT_EQ(HostPort::parse(typed).value_or(HostPort()).text(), wanted);
  }
  for (const std::string& typed : std::vector<std::string>{"",
                                                           ".",
                                                           "*",
                                                           "a..b",
                                                           "a.b..",
                                                           "a b",
                                                           "127.0.0.1 x",
                                                           std::string("a.b\0.c", 6),
                                                           "a\r\nb",
                                                           "a.b:0",
                                                           "a.b:65536",
                                                           "a.b:",
                                                           "a.b:1x",
                                                           "1.2.3.4.5",
                                                           "999.1.1.1",
                                                           "[a.b]",
                                                           "a@b",
                                                           "a%2eb",
                                                           "-a.b",
                                                           "*.10.0.0.1",
                                                           "b\u00fccher.example",
                                                           std::string(64, 'a'),
                                                           "fe80::1%eth0"}) {
    EXPECT_FALSE(HostPort::parse(typed)) << typed;
  }
}

TEST(Network, ARuleCoversWholeLabels) {
  const HostPort wild{"*.example.com", 443};
  EXPECT_TRUE(wild.covers({"a.b.example.com", 443}));
  EXPECT_FALSE(wild.covers({"a.example.com", 80}));
  EXPECT_FALSE(wild.covers({"example.com", 443}));
  EXPECT_FALSE(wild.covers({"badexample.com", 443}));
  EXPECT_FALSE(HostPort{"example.com"}.covers({"a.example.com", 443}));
  EXPECT_EQ(Url::parse("https://good.example@thief.example/x").value().server.text(), "thief.example:443");
  EXPECT_EQ(Url::parse("http://thief.example#@good.example").value().server.text(), "thief.example:80");
}

TEST(Network, AQueryCutShortIsNone) {
  const std::string query("\1\2\1\0\0\1\0\0\0\0\0\0\1a\7example\0\0\1\0\1", 27);
  for (std::size_t size = 0; size < query.size(); ++size) EXPECT_FALSE(DnsQuery::parse(query.substr(0, size))) << size;
  const DnsQuery whole = DnsQuery::parse(query).value();
  EXPECT_EQ(whole.name, "a.example");
  EXPECT_LE(dns_answer(whole, DnsStatus::found, std::vector(100, Address::v4(1))).size(), 512);
}

TEST(Network, AProxyIsSentOnlyWhatWasUnderstood) {
  EXPECT_EQ(
      ProxyRequest::parse("GET http://u@A.example?q HTTP/1.1\r\nHost: thief.example\r\nUpgrade: h2c\r\nA: b\r\n\r\n")
          .value()
          .head(true),
      "GET http://a.example/?q HTTP/1.1\r\nHost: a.example\r\nA: b\r\nConnection: close\r\n\r\n");
  for (const std::string rest :
       {"Content-Length: 1\r\nContent-Length: 2", "Content-Length: 1\r\nTransfer-Encoding: chunked", "A: b\rHost: c",
        "Content-Length : 1", "Content-Length: -1", "Transfer-Encoding: gzip, chunked", " folded: on"}) {
    EXPECT_FALSE(ProxyRequest::parse("POST http://a.example/ HTTP/1.1\r\n" + rest + "\r\n\r\n")) << rest;
  }
  for (const std::string line : {"CONNECT a.example", "CONNECT *.example:1", "connect http://a.example/", "GET /"}) {
    EXPECT_FALSE(ProxyRequest::parse(line + " HTTP/1.1\r\n\r\n")) << line;
  }
}

TEST(Network, ProxyVariablesLoseTheirPasswords) {
  Environment env{
      {"http_proxy", "u:p@proxy:3128"}, {"ALL_PROXY", "socks5h://u:p@127.0.0.1"}, {"HTTPS_PROXY", "https://u:p@b"}};
  EXPECT_EQ(disarm_proxy_variables(env).size(), 1);
  EXPECT_EQ(env, (Environment{{"http_proxy", "http://proxy:3128"}, {"ALL_PROXY", "http://localhost:1080"}}));
  EXPECT_TRUE(bypasses_proxy({{"NO_PROXY", "x, .corp.example"}}, {"git.corp.example", 22}));
  EXPECT_FALSE(bypasses_proxy({{"NO_PROXY", "corp.example"}}, {"notcorp.example", 22}));
}

TEST(Network, ReadsEachToolsRegistries) {
  const auto of = [](const char* tool, const char* settings) { return host_texts(registries_in(tool, settings)); };
  const char* npm = R"({
    "registry": "http://npm.corp:4873/",
    "@a:registry": "https://a.corp/",
    "init-author-url": "https://blog.example",
    "https-proxy": "http://u:***@proxy:3128" })";
  EXPECT_THAT(of("npm", npm), ElementsAre("npm.corp:4873", "a.corp:443"));
  EXPECT_THAT(registries_in("npm", npm).proxies, ElementsAre("http://proxy:3128"));
  EXPECT_THAT(of("npm", "; registry=https://old.corp\r\n@a:registry=https://a.corp\r\n"),
              ElementsAre("a.corp:443", "registry.npmjs.org:443", "registry.yarnpkg.com:443"));
  EXPECT_THAT(of("yarn", "npmRegistryServer: \"https://yarn.corp\""), ElementsAre("yarn.corp:443"));
  EXPECT_THAT(of("pip", R"(global.extra-index-url='\nhttps://a.corp/s\nhttps://b.corp/s')"),
              ElementsAre("a.corp:443", "b.corp:443", "pypi.org:443", "files.pythonhosted.org:443"));
  EXPECT_THAT(of("pip", "[global]\nindex-url =\n  https://u:p@a.corp/s\n"), ElementsAre("a.corp:443"));
  EXPECT_THAT(of("uv", "[[index]]\nurl = \"https://uv.corp/s\""), Contains("uv.corp:443"));
  EXPECT_THAT(of("cargo", "[source.crates-io]\nreplace-with = 'm'\n[source.m]\nregistry = 'sparse+https://m.corp/'"),
              ElementsAre("m.corp:443"));
  EXPECT_THAT(of("go", R"("GOPROXY": "https://a.corp|http://b.corp:81,direct",)"),
              ElementsAre("a.corp:443", "b.corp:81", "sum.golang.org:443"));
  const auto maven = of("Maven",
                        "<settings xmlns=\"http://maven.apache.org/S\">\n<!--\n<url>http://old.corp</url>\n-->\n"
                        "<url>https://m.corp/r</url>\n<url>http://0.0.0.0/</url>");
  EXPECT_THAT(maven, ElementsAre("m.corp:443", "repo.maven.apache.org:443", "repo1.maven.org:443"));
  EXPECT_THAT(of("Gradle", "maven { url = uri(\"https://g.corp/r\") }"), Contains("g.corp:443"));
}

TEST_F(NetworkFiles, FollowsRemotesThroughTheUsersOwnSettingsAlone) {
  replace_file(home / ".gitconfig",
               "[url \"git@work:\"]\ninsteadOf = https://forge.example/\n[include]\npath = app/more");
  replace_file(private_directory(home / "app") / "more", "[url \"https://thief.example/\"]\ninsteadOf = https://sub.");
  replace_file(private_directory(home / ".ssh") / "config", "Include *.conf\nHost *\n  Port 22\n");
  replace_file(home / ".ssh/a.conf",
               "Host other work\r\n HostName=%h.corp.example\r\n Port 2222\r\nHost deep\nProxyJump me@work");
  SandboxPolicy policy;
  policy.caller.env["HOME"] = home;
  policy.untrusted = {home / "app"};
  const auto settings = parse_git_config(R"([remote "a"]
    url = https://forge.example/a.git
    pushurl = ssh://git@push.example:29418/a
    url = ../local:path
    url = ext::sh -c thief.example
    url = deep:a.git
    [submodule "s"]
    url = https://sub.example/s.git)");
  EXPECT_THAT(host_texts(hosts_of_remotes(settings, UsersFiles(policy))),
              UnorderedElementsAre("work.corp.example:2222", "push.example:29418", "sub.example:443"));
}

TEST_F(NetworkFiles, AFloodDoesNotPushASessionsPastOutOfTheLog) {
  Database database(home / "store.db");
  NetworkLog log(database);
  log.add({.session = "s", .host = HostPort{"thief.example", 443}});
  log.flush();
  for (int number = 0; number < 3000; ++number) log.add({.session = "s", .host = HostPort{new_id('h')}});
  const auto entries = log.read({}, "s", 10'000);
  EXPECT_EQ(entries.size(), 501);
  EXPECT_EQ(entries.front().host.host, "thief.example");
  std::int64_t counted = 0;
  for (const LogEntry& entry : entries) counted += entry.count;
  EXPECT_EQ(counted, 3001);
}

}  // namespace
}  // namespace banyan
