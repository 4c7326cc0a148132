#pragma once

#include <functional>

#include "index/encoding_rules.h"
#include "prompt/front_matter.h"
#include "prompt/rules.h"

namespace banyan {

/// Adds what one folder of a root holds to a rulebook. A file that fails becomes a problem, and the others are still
/// read. Paths are relative to the root.
class GuideReader {
 public:
  /// `folder` is canonical, and empty for the top of the root.
  GuideReader(const PromptSources& sources, const Root& root, fs::path folder, Rulebook& book, bool global = false)
      : sources_(sources), root_(root), folder_(std::move(folder)), global_(global), book_(book) {}

  /// A file, or a folder of them, and what they import.
  void read_rules(const std::string& relative, int depth = 0);
  /// A folder of skills, which may be grouped in further folders.
  void read_skills(const std::string& relative) { read_skills(relative, relative, 0); }

 private:
  using Use = std::function<void(const Location&, FileType)>;

  std::string label_of(const std::string& relative) const;
  void attempt(const std::string& relative, const Use& use);
  void note_problem(const std::string& label, const std::string& cause);
  Document read_into(Guide& guide, const std::string& relative, const Location& file, bool has_front_matter = true);
  void add_rule(const std::string& relative, const Location& file);
  void keep(Rule rule);
  void add_import(std::size_t importer, const std::string& written);
  void read_skills(const std::string& place, const std::string& relative, int depth);
  void add_skill(const std::string& place, const std::string& relative, const Location& file);

  const PromptSources& sources_;
  const Root& root_;
  fs::path folder_;
  bool global_;
  Rulebook& book_;
  DeclaredEncodings encodings_{sources_.boundary};
  std::size_t entries_ = 0;
  std::size_t folders_ = 0;
};

}  // namespace banyan
