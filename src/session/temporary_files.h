#pragma once

#include "session/session.h"

namespace banyan {

/// The /tmp that a session's commands share. It is deleted once the session has stopped and nobody holds it.
class TemporaryFiles : public SessionPart {
 public:
  explicit TemporaryFiles(Session& session);
  ~TemporaryFiles() override;

  const fs::path& directory() const { return directory_; }

 private:
  fs::path directory_;
};

/// Of all who have the session's id, as its twin for a narrower agent does.
std::vector<fs::path> temporary_directories_of(const SessionScope& session);

}  // namespace banyan
