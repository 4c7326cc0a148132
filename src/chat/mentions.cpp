#include "chat/mentions.h"

#include <fmt/format.h>

#include "base/text.h"
#include "repository/hidden_changes.h"
#include "repository/uncommitted_diff.h"
#include "session/session.h"

namespace banyan {
namespace {

/// Attaches what git says of the repositories that one mention covers.
class GitMention {
 public:
  GitMention(const SessionScope& session, const PromptSources& sources, const Mention& mention, Attachments& attached)
      : session_(session), sources_(sources), mention_(mention), attached_(attached) {}

  void attach() {
    std::vector<std::string> searched;
    bool found = false;
    for (const ScopedRepository& repository : repositories()) {
      if (!repository.note.empty() && mention_.kind == MentionKind::changes) {
        attached_.state(fmt::format("{}: {}.", repository.name(), repository.note));
      }
      if (repository.is_plain()) continue;
      searched.push_back(repository.name());
      found |= mention_.kind == MentionKind::changes ? attach_changes(repository) : attach_commit(repository);
    }
    if (found || mention_.doubtful) return;
    const char* hint = "To send it as plain text, put it in backticks.";
    if (searched.empty()) {
      throw Error(ErrorKind::not_found,
                  "there is no git repository in " + (mention_.root.empty() ? sources_.scope().names() : mention_.root),
                  hint);
    }
    throw Error(ErrorKind::not_found,
                fmt::format("Commit '{}' not found. Searched: {}", mention_.target, join(searched, ", ")), hint);
  }

 private:
  std::vector<ScopedRepository> repositories() const {
    std::vector<ScopedRepository> all = repositories_in(session_.host().tables, sources_.boundary);
    if (mention_.root.empty()) return all;
    std::erase_if(all, [&](const ScopedRepository& each) { return each.root != mention_.root; });
    // A root inside another's repository is listed only as a part of that.
    if (all.empty()) all.push_back(repository_holding(sources_.scope(), sources_.scope().root(mention_.root).path));
    return all;
  }

  bool attach_changes(const ScopedRepository& repository) {
    const RepositoryStatus status =
        without_hidden(status_of(session_, repository, sources_.stop), repository, sources_.boundary);
    std::string text = status.branch.empty() ? "HEAD is detached.\n" : fmt::format("On branch {}.\n", status.branch);
    if (status.entries.empty()) text += "No uncommitted changes.\n";
    for (const StatusEntry& entry : status.entries) {
      text += fmt::format("{} {}\n", entry.code, printable(repository.label(entry.path)));
      attached_.files.push_back(repository.work_tree / entry.path);
    }
    text +=
        without_hidden(uncommitted_diff(session_, repository, status, sources_.stop), repository, sources_.boundary);
    attach_text("git-changes", repository.name(), text);
    return true;
  }

  bool attach_commit(const ScopedRepository& repository) {
    const Git git = session_.git(repository.directory);
    const ProcessResult commit =
        git.try_run({"rev-parse", "--verify", "--quiet", mention_.target + "^{commit}"}, {.stop = sources_.stop});
    if (commit.status != 0) return false;
    std::vector<std::string> arguments = patch_options(repository.label_prefix);
    arguments.insert(arguments.begin(),
                     {"show", "--no-show-signature", "--format=medium", "--diff-merges=first-parent"});
    arguments.insert(arguments.end(), {std::string(trim(commit.out)), "--"});
    attach_text("commit", repository.name() + ':' + mention_.target,
                without_hidden(git_text(git, arguments, sources_.stop), repository, sources_.boundary));
    return true;
  }

  void attach_text(std::string_view tag, const std::string& name, std::string_view text) {
    std::string_view kept = utf8_prefix(text, attached_.room());
    if (kept.size() < text.size()) kept = kept.substr(0, kept.rfind('\n') + 1);
    attached_.text += tagged(tag, name, kept);
    if (kept.size() == text.size()) return;
    attached_.state(fmt::format("The diff of {} ({}) is cut at {}. The git tools give the rest.", name,
                                human_size(text.size()), human_size(kept.size())));
  }

  const SessionScope& session_;
  const PromptSources& sources_;
  const Mention& mention_;
  Attachments& attached_;
};

}  // namespace

PromptSources prompt_sources(const SessionScope& session, const std::stop_token& stop) {
  return {session.scope(), session.host().directories, session.caller(), stop, session.for_agent().boundary().hidden()};
}

Attachments resolve_mentions(const SessionScope& session, std::string_view prompt, const std::stop_token& stop) {
  const PromptSources sources = prompt_sources(session, stop);
  return attach_mentions(sources, prompt, [&](const Mention& mention, Attachments& attached) {
    GitMention(session, sources, mention, attached).attach();
  });
}

}  // namespace banyan
