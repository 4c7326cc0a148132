// libFuzzer targets for the parsers that Banyan has of its own. BANYAN_FUZZ names one; scripts/fuzz runs each.
#include <fcntl.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "git/index_image.h"
#include "git/reftable.h"
#include "governance/knowledge_markdown.h"
#include "governance/spec_merge.h"
#include "index/glob.h"
#include "index/ignore.h"
#include "os/memory_file.h"
#include "prompt/mention.h"
#include "rpc/peer.h"
#include "scope/location.h"
#include "workspace/note.h"

namespace banyan {
namespace {

void require(bool holds, const char* claim) {
  if (holds) return;
  (void)std::fprintf(stderr, "Does not hold: %s\n", claim);
  std::abort();
}

/// An input's text before and after its first `|`.
std::pair<std::string_view, std::string_view> halves(std::string_view input) {
  const std::size_t bar = std::min(input.find('|'), input.size());
  return {input.substr(0, bar), input.substr(std::min(bar + 1, input.size()))};
}

/// The working directory holds the roots `api` and, read-only, `web`.
void fuzz_paths(std::string_view input) {
  static const fs::path top = fs::current_path();
  static const Caller caller{top / "api", 022, {{"HOME", top}}};
  static const Boundary boundary({.roots = {{RootKind::project, "api", top / "api", top / "api", true},
                                            {RootKind::project, "web", top / "web", top / "web", false}}},
                                 Directories::of(caller), caller);
  for (const Intent intent : {Intent::read, Intent::write, Intent::rename}) {
    fs::path path;
    try {
      path = boundary.locate(input, intent).path();
    } catch (const Error&) {
      continue;
    }
    require(path == normal_path(path), "a located path is normal");
    // A link is renamed itself, and followed otherwise.
    for (fs::path part = intent == Intent::rename ? path.parent_path() : path; part.has_relative_path();
         part = part.parent_path()) {
      require(entry_type(part) != fs::file_type::symlink, "a located path leads through no link");
    }
    require(is_within(path, top / "api") || (intent == Intent::read && is_within(path, top / "web")),
            "a located path lies in a root that allows the intent");
  }
}

void fuzz_mentions(std::string_view input) {
  const auto unfinished = unfinished_mention(input);
  require(!unfinished || input.at(unfinished->start) == '@', "an unfinished mention starts at its @");
  for (const Mention& mention : find_mentions(input)) {
    if (mention.kind != MentionKind::path || mention.root.empty()) continue;
    const auto again = find_mentions(path_mention(mention.root, mention.target));
    require(again.size() == 1 && again[0].root == mention.root && again[0].target == mention.target,
            "a mention that is written out reads back the same");
  }
}

void fuzz_note(std::string_view input) {
  const auto bare = with_note(std::string(input), "", "AGENTS.md");
  const auto noted = with_note(bare, "Roots\n", "AGENTS.md");
  require(with_note(noted, "Roots\n", "AGENTS.md") == noted, "writing a note twice changes nothing");
  require(with_note(noted, "", "AGENTS.md") == bare, "taking a note out restores the file");
}

void fuzz_ignore_rules(std::string_view input) {
  const auto [rules, path] = halves(input);
  // An entry's path ends in a name.
  const std::string entry = "/root/a" + std::string(path) + (path.ends_with('/') ? "b" : "");
  for (const bool ignore_case : {false, true}) {
    const IgnoreRules own = IgnoreRules(ignore_case).with("/root", rules);
    own.ignores("/root/a" + std::string(path), ignore_case);
    require(!own.with("/root", "!**\n").ignores(entry, true), "the innermost rule decides");
  }
  const Glob glob(rules);
  require(!glob.matches(path) || glob.may_match_name(path.substr(path.rfind('/') + 1)),
          "the quick test drops no match");
}

void fuzz_spec_deltas(std::string_view input) {
  const auto [spec, text] = halves(input);
  const SpecDelta delta = parse_spec_delta(text);
  const MergedSpec merged = merge_spec(spec, delta);
  for (const Requirement& added : delta.added) {
    require(merged.text.find(added.name) != std::string::npos || !merged.changed,
            "an added requirement is in the spec");
  }
}

void fuzz_knowledge(std::string_view input) {
  std::size_t line = 0;
  for (const WrittenEntry& entry : knowledge_from_markdown(input)) {
    require(std::exchange(line, entry.line) <= entry.line, "entries keep their order");
  }
}

void fuzz_framing(std::string_view input) {
  const Fd in = memory_file(input);
  const Fd out = memory_file("");
  Peer(in.get(), out.get(),
       {.on_request = [](const std::string&, const json::value& params, const std::stop_token&) { return params; },
        .on_lines = [](std::string_view) {}})
      .serve();
  const std::string written = read_all(open_file("/proc/self/fd/" + std::to_string(out.get()), O_RDONLY).get());
  for (std::size_t start = 0, end = 0; start < written.size(); start = end + 1) {
    end = written.find('\n', start);
    json::error_code invalid;
    json::parse(written.substr(start, end - start), invalid, {}, {.max_depth = 256});
    require(end != std::string::npos && !invalid, "each answer is a line of valid JSON");
  }
}

void fuzz_git_index(std::string_view input) {
  const auto [own, shared] = halves(input);
  const IndexEntries entries = parse_index(own, 20, [shared](const std::string&) { return std::string(shared); });
  const IndexEntries again = parse_index(format_index(entries, 20, 0, own), 20, nullptr);
  require(std::ranges::equal(entries, again, &IndexEntry::stages_same) &&
              std::ranges::equal(entries, again, {}, &IndexEntry::path, &IndexEntry::path),
          "an index that is written reads the same");

  const IndexImage image(std::string(own), 20, 0, [shared](const std::string&) { return std::string(shared); });
  const IndexEntries part = image.part_for({entries.empty() ? "a" : entries.back().path});
  parse_index(image.with(part, {}), 20, nullptr);
}

void fuzz_reftable(std::string_view input) { parse_reftables({std::string(input)}); }

}  // namespace
}  // namespace banyan

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace banyan;
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{
          {"paths", fuzz_paths},         {"mentions", fuzz_mentions},  {"note", fuzz_note},
          {"ignore", fuzz_ignore_rules}, {"deltas", fuzz_spec_deltas}, {"knowledge", fuzz_knowledge},
          {"framing", fuzz_framing},     {"index", fuzz_git_index},    {"reftable", fuzz_reftable},
      }
          .at(variable(Caller::current().env, "BANYAN_FUZZ"));
  try {
    target({data, size});
  } catch (const Error&) {
    return 0;  // a refusal is a right answer; any other exception is a fault
  }
  return 0;
}
