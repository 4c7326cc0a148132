#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "scope/location.h"

namespace banyan {

/// Where mentions, rules and skills come from: the roots, however far the boundary was widened.
struct PromptSources {
  PromptSources(const Scope& scope, Directories own, Caller caller, std::stop_token cancel,
                std::shared_ptr<const HiddenFiles> hidden = {});

  const Scope& scope() const { return boundary.scope(); }
  /// Throws if the path leads out of the roots.
  Location locate(const Root& root, const std::string& relative) const;

  Directories directories;
  Boundary boundary;
  std::stop_token stop;
};

/// Text for a model, and what the user must be told about it.
struct PromptPart {
  std::string text;
  std::vector<std::string> notices;

  /// Tells both the same.
  void state(const std::string& sentence);
};

/// Nothing if the path is missing or passes through a file.
std::optional<FileStatus> status_if_present(const Location& location);

/// `<tag name="NAME" MORE>`, the body and the closing tag.
std::string tagged(std::string_view tag, std::string_view name, std::string_view body, std::string_view more = {});

}  // namespace banyan
