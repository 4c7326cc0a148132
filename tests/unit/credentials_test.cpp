#include "sandbox/credentials.h"

#include <gmock/gmock.h>

#include "sandbox/tools/git_secrets.h"
#include "sandbox/tools/setting_formats.h"
#include "sandbox/withheld_variables.h"

namespace banyan {
namespace {

using testing::ElementsAre;

const std::string dummy_github_token = "ghp_" + std::string(36, 'x');

TEST(Credentials, AreKnownByTheirNames) {
  for (const char* name : {"GITHUB_TOKEN",
                           "AWS_SECRET_ACCESS_KEY",
                           "AWS_ACCESS_KEY_ID",
                           "AWS_SESSION_TOKEN",
                           "OPENAI_API_KEY",
                           "PGPASSWORD",
                           "MYSQL_PWD",
                           "SSHPASS",
                           "DB_PASS",
                           "STRIPE_KEY",
                           "AZURE_DEVOPS_EXT_PAT",
                           "DOCKER_AUTH_CONFIG",
                           "NPM_CONFIG__AUTH",
                           "npm_config_//host/:_authToken",
                           "ORG_GRADLE_PROJECT_signingPassword",
                           "SECRET_KEY_BASE",
                           "SLACK_WEBHOOK_URL",
                           "OP_SESSION_my",
                           "TF_TOKEN_app_terraform_io",
                           "CARGO_REGISTRIES_CORP_TOKEN",
                           "SYSTEM_ACCESSTOKEN",
                           "API_KEY_2"}) {
    EXPECT_TRUE(is_credential(name, "123456")) << name;
    EXPECT_TRUE(is_credential(name, "/Kx+abc/def")) << name;
    EXPECT_FALSE(is_credential(name, "")) << name;
  }
  for (const char* name : {"TOKENIZERS_PARALLELISM",
                           "GIT_CONFIG_KEY_0",
                           "MAX_THINKING_TOKENS",
                           "MAX_TOKEN",
                           "SSH_AUTH_SOCK",
                           "XAUTHORITY",
                           "GIT_AUTHOR_NAME",
                           "GIT_ASKPASS",
                           "PWD",
                           "OLDPWD",
                           "GOPRIVATE",
                           "GOAUTH",
                           "KEYTIMEOUT",
                           "PASSWORD_STORE_DIR",
                           "SSH_PUBLIC_KEY",
                           "NEXT_PUBLIC_API_KEY",
                           "AUTH_URL",
                           "NEXTAUTH_URL",
                           "TOKEN_TTL",
                           "GITHUB_TOKEN_FILE",
                           "CACHE_KEY",
                           "PYTHON_KEYRING_BACKEND",
                           "CARGO_REGISTRY_GLOBAL_CREDENTIAL_PROVIDERS",
                           "PASSENGER_APP_ENV",
                           "XDG_SESSION_ID"}) {
    EXPECT_FALSE(is_credential(name, "something")) << name;
  }
  EXPECT_FALSE(is_credential("GOOGLE_APPLICATION_CREDENTIALS", "/etc/absent/key.json"));
  EXPECT_FALSE(is_credential("DEPLOY_KEY", "~/.ssh/id_ed25519.pub"));
  EXPECT_FALSE(is_credential("SKIP_AUTH", "true"));
}

TEST(Credentials, AreKnownByTheirValues) {
  for (const std::string& value : std::vector<std::string>{
           "postgres://me:pw@db/x", "redis://:pw@db", "mysql://me:p/w#@db", "https://0123456789abcdef01234567@host",
           "jdbc:x://db?user=me&password=hunter2", "Server=db;Password=hunter2;", R"({"apiKey": "abcdef"})",
           "Authorization=Bearer abc", "x-api-key: abcdef", dummy_github_token, "-----BEGIN RSA PRIVATE KEY-----"}) {
    EXPECT_TRUE(holds_credential(value)) << value;
  }
  for (const char* value :
       {"postgres://me@db/x", "ssh://git@host:22/x", "git@host:a/b", "https://host:4873/@scope/x", "https://host/@a:b",
        "http://[::1]:80/@a", "/a/secret:/b/token:/bin", "*.key=01;35:*.pass=0:*.x=1", "-DUSE_TOKEN=1", "${PWD##*/}> ",
        "-Djavax.net.ssl.trustStorePassword=changeit", "password=$PASSWORD"}) {
    EXPECT_FALSE(holds_credential(value)) << value;
  }
  EXPECT_EQ(without_url_logins("https://a:b@c@one/x,https://two/@y|http://d:e@three"),
            "https://one/x,https://two/@y|http://three");
}

TEST(Credentials, AreWithheldWithoutBreakingWhatIsAroundThem) {
  Environment env{{"DATABASE_URL", "postgres://me:pw@db/x"},
                  {"GIT_CONFIG_KEY_0", "http.https://host/.extraHeader"},
                  {"GIT_CONFIG_VALUE_0", "X: y"},
                  {"GIT_CONFIG_KEY_1", "url.https://me:pw@host/.insteadOf"},
                  {"GIT_CONFIG_VALUE_1", "h:"},
                  {"GIT_CONFIG_KEY_2", "user.name"},
                  {"GIT_CONFIG_VALUE_2", "Me"},
                  {"MAVEN_OPTS", "-Xmx1g -Drepo.password=hunter2"},
                  {"OWN_KEY", "own"},
                  {"PIP_INDEX_URL", "https://me:pw@host/simple"}};
  EXPECT_THAT(withhold_credentials(env, {.own_variables = {"OWN_*"}}),
              ElementsAre("DATABASE_URL", "GIT_CONFIG_VALUE_0", "GIT_CONFIG_VALUE_1", "MAVEN_OPTS", "PIP_INDEX_URL"));
  const Environment left{{"GIT_CONFIG_KEY_0", "banyan.withheld"},
                         {"GIT_CONFIG_VALUE_0", ""},
                         {"GIT_CONFIG_KEY_1", "url.https://host/.insteadOf"},
                         {"GIT_CONFIG_VALUE_1", "h:"},
                         {"GIT_CONFIG_KEY_2", "user.name"},
                         {"GIT_CONFIG_VALUE_2", "Me"},
                         {"MAVEN_OPTS", "-Xmx1g"},
                         {"OWN_KEY", "own"},
                         {"PIP_INDEX_URL", "https://host/simple"}};
  EXPECT_EQ(env, left);
}

TEST(Credentials, LeaveGitsSettings) {
  const auto entries = parse_git_config(
      "[user]\nsigningKey = ABCD\n[github]\ntoken = SECRET\noauth-token = SECRET\nuser = me\n[sendemail]\nsmtpPass = "
      "SECRET\n"
      "[http]\nextraHeader = X: SECRET\nproxy = http://me:SECRET@proxy\n[url \"https://me:SECRET@host/\"]\ninsteadOf = "
      "h:\n"
      "[credential]\nhelper = \"!f() { echo password=SECRET; }; f\"\nhelper = store\n[alias]\npass = bisect good\n");
  std::vector<std::string> kept;
  for (const GitConfigEntry& entry : entries) {
    if (const auto rest = without_git_secret(entry)) kept.push_back(rest->key + ' ' + rest->subsection + rest->value);
  }
  EXPECT_THAT(kept, ElementsAre("user.signingkey ABCD", "github.user me",
                                "url.insteadof https://host/h:", "credential.helper store", "alias.pass bisect good"));
}

/// A path comes out as `[path]` if the tool reads it and as `{path}` if it is a cache. GRANTED is the only variable.
std::string filtered(SettingFormat format, const std::string& text) {
  const Environment env{{"GRANTED", "x"}};
  SettingFilter filter(env, [](const std::string& path, PathUse use) {
    if (!path.starts_with('/')) return path;
    return use == PathUse::reads ? '[' + path + ']' : '{' + path + '}';
  });
  std::string copy = format(text, filter);
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char letter : text) from_windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  std::string other = format(from_windows, filter);
  std::erase(other, '\r');
  EXPECT_EQ(other, copy);
  return copy;
}

TEST(ToolSettings, OfNpm) {
  EXPECT_EQ(filtered(filter_assignments, R"(; //old/:_authToken=SECRET
@my-token:registry = "https://me:SECRET@host/npm/"
//host/npm/:_authToken="SECRET" ; mine
//host:8/:_password = U0VDUkVU==
  _auth=SECRET
//a/:_authToken=${GRANTED}
//b/:_authToken=${WITHHELD}
//c/:keyfile=/key
key="-----BEGIN PRIVATE KEY-----\nSECRET"
https-proxy=http://me:SECRET@proxy
ignore-scripts=true # was SECRET
save-exact
auth-type=web
cafile=/ca.pem
cache='/big/npm'
)"),
            R"(@my-token:registry = "https://host/npm/"
//a/:_authToken=${GRANTED}
ignore-scripts=true
save-exact
auth-type=web
cafile=[/ca.pem]
cache='{/big/npm}'
)");
}

TEST(ToolSettings, OfGo) {
  EXPECT_EQ(
      filtered(filter_assignments, "GOFLAGS=-mod=mod -tags=a\nGOPROXY=https://me:SECRET@host,direct\nGOPATH=/go\n"),
      "GOFLAGS=-mod=mod -tags=a\nGOPROXY=https://host,direct\nGOPATH={/go}\n");
}

TEST(ToolSettings, OfYarn) {
  EXPECT_EQ(filtered(filter_yarnrc, R"(# yarn lockfile v1
"@a:registry" "https://host/"
"//host/:_authToken" SECRET
_auth "SECRET"
--install.ignore-scripts true
cache-folder "/big/yarn"
)"),
            "\"@a:registry\" \"https://host/\"\n--install.ignore-scripts true\ncache-folder \"{/big/yarn}\"\n");
  EXPECT_EQ(filtered(filter_yaml, R"(npmAuthToken: >-
  SECRET
enableScripts: false # SECRET
npmScopes:
  auth: {npmRegistryServer: "https://host", npmAuthIdent: "me:SECRET"}
  b:
    npmAuthToken: "${GRANTED:-}"
unsafeHttpWhitelist: [host]
)"),
            R"(enableScripts: false
npmScopes:
  auth:
    npmRegistryServer: https://host
  b:
    npmAuthToken: ${GRANTED:-}
unsafeHttpWhitelist:
  - host
)");
  EXPECT_ANY_THROW(filtered(filter_yaml, "a: &a [*a]\n"));
}

TEST(ToolSettings, OfPip) {
  EXPECT_EQ(filtered(filter_pip_conf, R"([global] ; SECRET
  index_url: https://__token__:SECRET@host/simple
  extra-index-url =
      https://me:SECRET@two/simple
      # https://me:SECRET@old/simple

      https://three/simple
  client-cert = /key.pem
  cert = /ca.pem
[install]
no-binary = :all:
)"),
            "[global]\nindex-url = https://host/simple\nextra-index-url = \n    https://two/simple\n"
            "    https://three/simple\ncert = [/ca.pem]\n[install]\nno-binary = :all:\n");
}

TEST(ToolSettings, OfCargoAndUv) {
  const std::string copy = filtered(filter_toml, R"(registry.token = "SECRET" # SECRET
registries.auth = { index = "sparse+https://host/", token = '''
SECRET''' }
alias.pass = "test"
[env]
API_TOKEN = { value = "SECRET", force = true }
[[index]]
url = "https://me:SECRET@host/simple"
[http]
cainfo = "/ca.pem"
)");
  EXPECT_THAT(copy, testing::Not(testing::ContainsRegex("SECRET|API_TOKEN")));
  for (const char* part :
       {"'sparse+https://host/'", "pass = 'test'", "[[index]]", "'https://host/simple'", "[/ca.pem]"}) {
    EXPECT_THAT(copy, testing::HasSubstr(part));
  }
}

TEST(ToolSettings, OfMaven) {
  EXPECT_EQ(filtered(filter_maven_xml, R"(<?xml version="1.0"?><settings xmlns="http://a/b">
<localRepository> /big/m2 </localRepository><!-- <password>SECRET</password> -->
<servers><server><id>a</id><password >
SECRET</password><passphrase><![CDATA[</SECRET>]]></passphrase><x/></server>
<server><password>${env.GRANTED}</password><name>Job</name><value>SECRET</value></server></servers>
<url>https://me:SECRET@host/</url><value>dev</value><gpg.passphrase>SECRET</gpg.passphrase></settings>)"),
            R"(<?xml version="1.0"?><settings xmlns="http://a/b">
<localRepository>{/big/m2}</localRepository>
<servers><server><id>a</id><password ></password><passphrase></passphrase><x/></server>
<server><password>${env.GRANTED}</password><name>Job</name><value></value></server></servers>
<url>https://host/</url><value>dev</value><gpg.passphrase></gpg.passphrase></settings>)");
}

TEST(ToolSettings, OfGradle) {
  EXPECT_EQ(
      filtered(filter_properties, R"(! SECRET \
org.gradle.jvmargs = -Xmx2g \
    -Dfile.encoding=UTF-8
mavenPassword : SECRET
gpr.key SECRET
signingKey=SECRET\n\
  SECRET
repo=https\://me\:SECRET@host/
systemProp.javax.net.ssl.trustStore=/ca.jks
systemProp.javax.net.ssl.trustStorePassword=changeit
)"),
      "org.gradle.jvmargs=-Xmx2g -Dfile.encoding=UTF-8\nmavenPassword=\ngpr.key=\nsigningKey=\nrepo=https://host/\n"
      "systemProp.javax.net.ssl.trustStore=[/ca.jks]\nsystemProp.javax.net.ssl.trustStorePassword=changeit\n");
  EXPECT_EQ(filtered(filter_script, R"(// password 'SECRET'
maven { url = uri("https://me:SECRET@host/")
  credentials { username 'me'; password 'SECRET' }
  password = System.getenv("REPO_PASSWORD")
  System.setProperty("x.password", "SECRET")
export REPO_TOKEN=SECRET
)"),
            R"(maven { url = uri("https://host/")
  credentials { username 'me'; password '' }
  password = System.getenv("REPO_PASSWORD")
  System.setProperty("x.password", "")

)");
}

}  // namespace
}  // namespace banyan
