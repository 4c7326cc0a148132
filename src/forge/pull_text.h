#pragma once

#include "forge/forge.h"

// What Banyan writes into pull requests, and what it passes on from them.
namespace banyan {

/// The repository's template at this commit, from where its forge looks for one; empty if it has none.
std::string pull_template(const Git& git, const std::string& commit);

struct SetMember {
  std::string name;  // the project's
  std::string url;
  std::vector<std::string> after;  // the members that it depends on
};

/// `body` with Banyan's section, which lists the set in the order to merge it. All else stays as it is.
/// A set of one has no section.
std::string with_set_section(std::string body, const std::vector<SetMember>& set, std::size_t own);

/// The part of a job's log that tells why it failed, without colours and times.
std::string telling_part_of_log(std::string log);

/// For a model: the text in a fence that it cannot close, under a line that says whose it is.
std::string as_untrusted(const std::string& heading, std::string_view text);

}  // namespace banyan
