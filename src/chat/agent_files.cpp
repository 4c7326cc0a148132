#include "chat/agent_files.h"

#include "files/read.h"
#include "files/writer.h"

namespace banyan {
namespace {

Location locate_for_agent(const SessionScope& session, const std::string& path, Intent intent) {
  if (!path.starts_with('/')) throw Error(ErrorKind::usage, "ACP takes absolute paths, and this is not one: " + path);
  return session.boundary().locate(path, intent);
}

}  // namespace

std::string read_for_agent(const SessionScope& session, const std::string& path, std::size_t first,
                           std::optional<std::uint64_t> count) {
  return read_text(locate_for_agent(session, path, Intent::read), first, count);
}

std::vector<std::string> write_for_agent(const SessionScope& session, const std::string& path,
                                         const std::string& content) {
  return session.host()
      .writer.write(locate_for_agent(session, path, Intent::write), content, session.caller().umask)
      .notices;
}

}  // namespace banyan
