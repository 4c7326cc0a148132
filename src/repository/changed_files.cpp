#include "repository/changed_files.h"

#include "repository/repositories.h"
#include "session/session.h"

namespace banyan {

std::set<std::string, std::less<>> changed_files(const SessionScope& session, const Boundary& boundary,
                                                 const std::function<void(const std::string&)>& notice,
                                                 const std::stop_token& stop) {
  std::set<std::string, std::less<>> labels;
  for (const ScopedRepository& repository : repositories_in(session.host().tables, boundary)) {
    if (repository.is_plain()) continue;
    try {
      for (const StatusEntry& entry : status_of(session, repository, stop).entries) {
        labels.insert(boundary.scope().label(repository.work_tree / entry.path));
      }
    } catch (const Error& failure) {
      if (failure.kind() == ErrorKind::cancelled) throw;
      notice("The changed files of " + repository.name() + " are not ranked first: " + failure.what());
    }
  }
  return labels;
}

}  // namespace banyan
