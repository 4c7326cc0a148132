#pragma once

#include <map>
#include <stop_token>

#include "deps/siblings.h"

namespace banyan {

class Session;
class SessionScope;
struct Direction;

using LinkNotice = std::function<void(const std::string&)>;

/// Remembers the user's choice for the session's projects, in its direction or on the mainline.
void choose_links(const SessionScope& session, LinkChoice choice);

/// Takes Banyan's links out of every project.
void remove_links(const SessionScope& session);

/// Brings the links in step with the manifests and the choice, after a reinstall too. It builds nothing.
/// Returns a sentence for each use that now loads another copy, and for each project that it failed in.
std::vector<std::string> keep_siblings_linked(const SessionScope& session);

/// Builds the libraries that projects load from their siblings, each once, in a session's sandbox.
class SiblingBuilds {
 public:
  SiblingBuilds(Session& session, LinkNotice progress, std::stop_token stop);

  /// Builds what this project is to load, and links it. Throws with the end of the output if a build fails.
  void prepare(const std::string& root);

 private:
  void build(const Package& package, const std::string& label);

  Session& session_;
  LinkNotice progress_;
  std::stop_token stop_;
  std::map<fs::path, std::string> failures_;  // by the folders that have been built; empty for a success
};

/// For a new direction, or after a choice: links, builds unless told not to, and returns a sentence for each use.
std::vector<std::string> link_siblings(Session& session, bool builds, const LinkNotice& progress,
                                       const std::stop_token& stop);

/// Takes a direction's lines out of its repositories' `info/exclude`.
void forget_link_exclusions(const Direction& direction);

}  // namespace banyan
