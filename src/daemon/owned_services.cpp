#include "daemon/owned_services.h"

#include "api/session/chat_choices.h"
#include "chat/transcript.h"
#include "daemon/client_link.h"
#include "daemon/listener.h"
#include "os/socket.h"

namespace banyan {
namespace {

fs::path store_file(const Directories& directories) {
  fs::path file = private_directory(directories.data) / "banyan.db";
  // A new store would disown these.
  if (entry_exists(directories.data / "checkpoints") || entry_exists(directories.data / "directions")) {
    refuse_emptied_store(file);
  }
  return file;
}

}  // namespace

OwnedServices::OwnedServices(Directories directories, ResidentSandboxes* residents)
    : directories_(std::move(directories)),
      database_(store_file(directories_)),
      host_{database_,
            directories_,
            tables_,
            statuses_,
            checkpoints_,
            turns_,
            writer_,
            direction_locks_,
            baselines_,
            agents_,
            git_views_,
            networks_,
            [this](const SessionScope& session, bool under_landlock) {
              return networks_.ticket(session, under_landlock);
            },
            std::bind_front(&OwnedServices::serve_tools, this),
            residents},
      teams_(database_, sessions_, [](Approval approval) { return permission_policy(approval, true); }) {}

SessionFacts OwnedServices::session_facts() {
  return {[this](const std::string& session) { return TeamStore(database_).member(session).value_or(Member()).parent; },
          [this](const std::string& session, Timestamp since) {
            return Transcript(database_, session).first_prompt_since(since);
          }};
}

void OwnedServices::forget_files_in(const fs::path& directory) {
  text_index_.forget(directory);
  statuses_.forget(directory);
  checkpoints_.forget(directory);
  tables_.forget(directory);
}

std::shared_ptr<SessionPart> OwnedServices::serve_tools(const std::weak_ptr<Session>& session, const fs::path& socket) {
  return std::make_shared<Listener>(
      listen_at(socket), [this, session](const Fd& connection) { ClientLink(connection, services_, session).serve(); });
}

}  // namespace banyan
