#pragma once

#include <map>
#include <mutex>

#include "gate/host.h"
#include "network/users_files.h"

namespace banyan {

struct AllowedHost {
  HostPort host;
  std::string reason;  // as in "npm's registry"
};

/// What the user's own settings lead a session to.
struct KnownHosts {
  std::vector<AllowedHost> hosts;
  std::vector<std::string> proxies;  // their URLs

  void add(const KnownHosts& more);
};

/// The registries that the user's package managers are set to use. A tool that can tell is asked, in `/`, and its
/// answer is kept until its settings change. Of the others, the files are read.
class Registries {
 public:
  KnownHosts of(const UsersFiles& user);

 private:
  struct Answer {
    std::mutex mutex;
    std::string stamp;
    std::optional<std::string> text;
  };

  std::optional<std::string> answer_of(const Command& question, const std::string& settings, const std::string& stamp);

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Answer>> answers_;
};

/// What settings name, in any of the tool's formats.
KnownHosts registries_in(std::string_view tool, std::string_view settings);

}  // namespace banyan
