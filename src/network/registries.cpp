#include "network/registries.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "gate/proxy.h"
#include "network/machine.h"

namespace banyan {
namespace {

constexpr std::chrono::seconds registry_question_limit{20};
constexpr std::size_t most_kept_answers = 64;
/// The mirror with which Maven's stock settings block plain HTTP. It would be the user's own port 80.
constexpr std::string_view maven_blocker = "http://0.0.0.0/";

using Words = std::vector<std::string>;

struct PackageTool {
  std::string name;
  Words programs;  // the first that is installed is asked
  Words question;  // empty if it cannot be asked
  Words signs;     // other programs with which a project can bring its own copy
  Words variable_prefixes;
  Words keys;       // a setting that has one of these in its name names a registry
  Words main_keys;  // one that ends so replaces the default
  Words defaults;   // the default registry, and then the hosts that it leads to
  Words always;
  std::vector<fs::path> (*files)(const UsersFiles&);
};

fs::path config_home(const UsersFiles& user) { return user.moved_by("XDG_CONFIG_HOME", user.home() / ".config"); }

std::vector<fs::path> npm_files(const UsersFiles& user) {
  const fs::path own = user.moved_by("NPM_CONFIG_USERCONFIG", user.home() / ".npmrc");
  return {user.moved_by("npm_config_userconfig", own), "/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc"};
}

std::vector<fs::path> pnpm_files(const UsersFiles& user) {
  return {npm_files(user).front(), config_home(user) / "pnpm/rc", config_home(user) / "pnpm/config.yaml"};
}

std::vector<fs::path> yarn_files(const UsersFiles& user) {
  return {npm_files(user).front(), user.home() / ".yarnrc", user.home() / ".yarnrc.yml", user.home() / ".yarn"};
}

std::vector<fs::path> pip_files(const UsersFiles& user) {
  return {user.moved_by("PIP_CONFIG_FILE", config_home(user) / "pip/pip.conf"),
          config_home(user) / "pip/pip.conf",
          user.home() / ".pip/pip.conf",
          "/etc/pip.conf",
          "/etc/xdg/pip/pip.conf",
          user.home() / ".local/lib"};
}

std::vector<fs::path> uv_files(const UsersFiles& user) {
  return {user.moved_by("UV_CONFIG_FILE", config_home(user) / "uv/uv.toml"), "/etc/uv/uv.toml"};
}

std::vector<fs::path> cargo_files(const UsersFiles& user) {
  const fs::path home = user.moved_by("CARGO_HOME", user.home() / ".cargo");
  return {home / "config.toml", home / "config"};
}

std::vector<fs::path> go_files(const UsersFiles& user) {
  return {user.moved_by("GOENV", config_home(user) / "go/env")};
}

std::vector<fs::path> maven_files(const UsersFiles& user) {
  return {user.home() / ".m2/settings.xml", user.moved_by("MAVEN_HOME", "/usr/share/maven") / "conf/settings.xml"};
}

std::vector<fs::path> gradle_files(const UsersFiles& user) {
  const fs::path home = user.moved_by("GRADLE_USER_HOME", user.home() / ".gradle");
  std::vector<fs::path> files = entries_of_type(home / "init.d", fs::file_type::regular);
  files.insert(files.end(), {home / "init.gradle", home / "init.gradle.kts"});
  return files;
}

const std::vector<PackageTool>& package_tools() {
  static const Words npm{"registry.npmjs.org", "registry.yarnpkg.com"};
  static const Words pypi{"pypi.org", "files.pythonhosted.org"};
  static const std::vector<PackageTool> tools{
      {"npm",
       {"npm"},
       {"config", "list", "--json", "--logs-max=0", "--no-update-notifier"},
       {"node", "bun"},
       {"npm_config_"},
       {"registry"},
       {"registry"},
       npm,
       {},
       npm_files},
      {"pnpm",
       {"pnpm"},
       {"config", "list", "--json"},
       {},
       {"npm_config_", "pnpm_config_"},
       {"registry"},
       {"registry"},
       npm,
       {},
       pnpm_files},
      {"yarn",
       {"yarn"},
       {"config", "list"},
       {},
       {"yarn_", "npm_config_"},
       {"registry"},
       {"registry", "registryserver", "registry_server"},
       {npm[1], npm[0]},
       {},
       yarn_files},
      {"pip",
       {"pip", "pip3"},
       {"config", "list"},
       {"python3"},
       {"pip_"},
       {"index", "find-links", "find_links"},
       {"index-url", "index_url"},
       pypi,
       {},
       pip_files},
      {"uv",
       {"uv"},
       {},
       {},
       {"uv_"},
       {"index", "url", "find-links"},
       {"index-url", "index_url", "default_index"},
       pypi,
       {},
       uv_files},
      {"cargo",
       {"cargo"},
       {},
       {},
       {"cargo_"},
       {"index", "registry"},
       {"replace-with"},
       {"index.crates.io", "static.crates.io", "crates.io"},
       {},
       cargo_files},
      {"go",
       {"go"},
       {"env", "-json", "GOPROXY", "GOSUMDB"},
       {},
       {"goproxy", "gosumdb"},
       {"goproxy", "gosumdb"},
       {"goproxy"},
       {"proxy.golang.org", "storage.googleapis.com"},
       {"sum.golang.org"},
       go_files},
      {"Maven",
       {"mvn"},
       {},
       {"java"},
       {"mvnw_repourl"},
       {"url"},
       {},
       {"repo.maven.apache.org", "repo1.maven.org"},
       {},
       maven_files},
      {"Gradle",
       {"gradle"},
       {},
       {"java"},
       {},
       {"url", "uri", "maven"},
       {},
       {"plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org", "downloads.gradle.org"},
       {},
       gradle_files},
  };
  return tools;
}

std::string without_xml_comments(std::string text) {
  for (std::size_t start = 0; (start = text.find("<!--", start)) != std::string::npos;) {
    text.erase(start, std::min(text.find("-->", start), text.size()) - start);
  }
  return text;
}

struct SettingLine {
  std::string key;  // in lower case; empty on a line that goes on with a list
  Words urls;
};

SettingLine read_setting_line(std::string_view line) {
  constexpr std::string_view punctuation = " \t\r\"':=<>[(,";
  SettingLine read;
  std::size_t key_end = line.find('=');
  for (std::size_t mark = 0; (mark = line.find("://", mark)) != std::string_view::npos;) {
    const std::size_t start = line.find_last_not_of("abcdefghijklmnopqrstuvwxyz5", mark - 1) + 1;
    const std::size_t end = std::min(line.find_first_of(" \t\r\"',|<>\\)", mark), line.size());
    // pip shows the line ends in a list as `\n`.
    read.urls.emplace_back(line.substr(start, end - start).substr(start > 0 && line[start - 1] == '\\' ? 1 : 0));
    key_end = std::min(key_end, start);
    mark = end;
  }
  std::string_view key = line.substr(0, key_end);
  key = key.substr(0, key.find_last_not_of(punctuation) + 1);
  read.key = lower_case(key.substr(std::min(key.find_first_not_of(punctuation), key.size())));
  return read;
}

bool names_proxy(std::string_view key) {
  return key.ends_with("proxy") && !key.ends_with("goproxy") && !key.ends_with("noproxy");
}

std::string variables_of(const PackageTool& tool, const Environment& env) {
  std::string lines;
  for (const auto& [name, value] : env) {
    const auto starts = [lower = lower_case(name)](const std::string& prefix) { return lower.starts_with(prefix); };
    if (std::ranges::any_of(tool.variable_prefixes, starts)) lines += fmt::format("{}={}\n", name, value);
  }
  return lines;
}

std::optional<fs::path> first_installed(const Words& programs, const UsersFiles& user) {
  for (const std::string& name : programs) {
    if (auto program = user.program(name)) return program;
  }
  return std::nullopt;
}

Command question_for(const PackageTool& tool, const fs::path& program, const UsersFiles& user) {
  Command command{.argv = tool.question, .env = user.env()};
  command.argv.insert(command.argv.begin(), program);
  // Neither may download another version of itself.
  command.env["COREPACK_ENABLE_NETWORK"] = "0";
  command.env["GOTOOLCHAIN"] = "local";
  return command;
}

}  // namespace

void KnownHosts::add(const KnownHosts& more) {
  for (const AllowedHost& allowed : more.hosts) {
    if (std::ranges::count(hosts, allowed.host, &AllowedHost::host) == 0) hosts.push_back(allowed);
  }
  proxies.insert(proxies.end(), more.proxies.begin(), more.proxies.end());
}

KnownHosts registries_in(std::string_view tool_name, std::string_view settings) {
  const PackageTool& tool = *std::ranges::find(package_tools(), tool_name, &PackageTool::name);
  const std::string reason = tool.name + "'s registry";
  const std::string text = without_xml_comments(std::string(settings));
  KnownHosts known;
  bool replaced = false;
  bool names_default = false;
  bool in_registry = false;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string_view line = trim(raw);
    if (line.starts_with('#') || line.starts_with(';') || line.starts_with("//")) continue;
    const SettingLine read = read_setting_line(line);
    const auto has = [&](std::string_view part) { return read.key.find(part) != std::string::npos; };
    const auto ends = [&](const std::string& main) { return read.key.ends_with(main); };
    if (!read.key.empty()) in_registry = std::ranges::any_of(tool.keys, has) && !has("xmlns");
    replaced = replaced || (std::ranges::any_of(tool.main_keys, ends) && !has("@") && !has("extra"));
    for (const std::string& address : read.urls) {
      const auto url = Url::parse(address);
      if (names_proxy(read.key) && proxy_url(address)) {
        // npm hides a password so, and then the program's own header is passed on.
        known.proxies.push_back(url->credentials.ends_with("***") ? url->scheme + "://" + url->server.text() : address);
      } else if (url && in_registry && address != maven_blocker) {
        known.hosts.push_back({url->server, reason});
        names_default = names_default || url->server.host == tool.defaults.front();
      }
    }
  }
  Words usual = tool.always;
  if (names_default || !replaced) usual.insert(usual.end(), tool.defaults.begin(), tool.defaults.end());
  for (const std::string& host : usual) known.hosts.push_back({HostPort{host, 443}, reason});
  return known;
}

std::optional<std::string> Registries::answer_of(const Command& question, const std::string& settings,
                                                 const std::string& stamp) {
  std::unique_lock lock(mutex_);
  if (answers_.size() >= most_kept_answers) answers_.clear();
  auto& slot = answers_[question.argv.front() + '\n' + variable(question.env, "HOME") + '\n' + settings];
  if (!slot) slot = std::make_shared<Answer>();
  const auto answer = slot;
  lock.unlock();

  const std::lock_guard asking(answer->mutex);
  if (std::exchange(answer->stamp, stamp) == stamp) return answer->text;
  answer->text.reset();
  try {
    ProcessResult result = run_process(question, {.timeout = registry_question_limit, .output_limit = 1 << 20});
    if (result.status == 0) answer->text = std::move(result.out);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // Its files tell nearly as much.
  }
  return answer->text;
}

KnownHosts Registries::of(const UsersFiles& user) {
  const auto& tools = package_tools();
  std::vector<KnownHosts> found(tools.size());
  const auto examine = [&](const PackageTool& tool) -> KnownHosts {
    const auto program = first_installed(tool.programs, user);
    if (!program && !first_installed(tool.signs, user)) return {};
    std::vector<fs::path> files = tool.files(user);
    const std::string variables = variables_of(tool, user.env());
    // A tool's settings can name code for it to run.
    const bool safe =
        user.trusts(user.home()) && std::ranges::all_of(files, std::bind_front(&UsersFiles::trusts, &user));
    if (program && safe && !tool.question.empty()) {
      const std::string stamp = stamp_of_files(files) + stamp_of_files({*program});
      if (const auto answer = answer_of(question_for(tool, *program, user), variables, stamp)) {
        return registries_in(tool.name, variables + *answer);
      }
    }
    std::string settings = variables;
    for (const fs::path& file : files) settings += user.read(file) + '\n';
    return registries_in(tool.name, settings);
  };
  const auto work = [&](const NextJob& next) {
    while (const auto job = next()) found[*job] = examine(tools[*job]);
  };
  in_parallel(tools.size(), work, tools.size());
  KnownHosts all;
  for (const KnownHosts& some : found) all.add(some);
  return all;
}

}  // namespace banyan
