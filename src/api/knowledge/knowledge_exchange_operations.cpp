// Knowledge to and from Markdown.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "api/knowledge/knowledge_view.h"
#include "api/tools/tool_paths.h"
#include "api/typed.h"
#include "base/text.h"
#include "files/read.h"
#include "governance/knowledge_markdown.h"
#include "session/session.h"
#include "store/database.h"
#include "workspace/workspaces.h"

namespace banyan {
namespace {

constexpr std::size_t longest_export_for_tool = 48'000;

/// A person reaches all of the workspace's projects, missing ones too. An agent reaches only its roots.
enum class ExchangeReach { workspace, scope };

/// The names by which a file calls projects.
class ExchangedNames {
 public:
  explicit ExchangedNames(const Workspace& workspace) : reach_(ExchangeReach::workspace) { add(workspace); }

  ExchangedNames(Request& request, ExchangeReach reach) : reach_(reach) {
    const auto workspace = request.services().workspaces.with_id(request.session()->record().workspace_id);
    if (workspace && reach == ExchangeReach::workspace) add(*workspace);
    for (const Root& root : request.scope().roots) {
      if (!root.project_id.empty()) ids_.emplace(root.name, root.project_id);
    }
  }

  std::vector<std::string> ids() const {
    std::vector<std::string> all;
    all.reserve(ids_.size());
    for (const auto& [name, id] : ids_) all.push_back(id);
    return all;
  }

  /// A project that has left the workspace goes by its id.
  std::string name(const std::string& project_id) const {
    for (const auto& [known, id] : ids_) {
      if (id == project_id) return known;
    }
    return project_id;
  }

  std::string id(const std::string& project_name) const {
    const auto found = ids_.find(project_name);
    if (found != ids_.end()) return found->second;
    if (project_name.starts_with("p-") && reaches(project_name)) return project_name;
    std::vector<std::string> known = mapped(ids_, [&](const auto& each) { return each.first; });
    throw Error(ErrorKind::not_found, fmt::format("no project here is named {}", utf8_prefix(project_name, 100)),
                fmt::format("Correct the name in the file; the projects are: {}.", join(known, ", ")));
  }

  bool reaches(const std::string& project_id) const {
    return reach_ == ExchangeReach::workspace || name(project_id) != project_id;
  }

 private:
  void add(const Workspace& workspace) {
    for (const SavedRoot* root : workspace.roots()) ids_.emplace(root->name, root->id);
  }

  ExchangeReach reach_;
  std::map<std::string, std::string> ids_;
};

struct ExportedKnowledge {
  std::string markdown;
  std::size_t entries = 0;
  fs::path file;  // if it was written to one
};
BOOST_DESCRIBE_STRUCT(ExportedKnowledge, (), (markdown, entries));

std::string exported_text(const ExportedKnowledge& exported) {
  return exported.file.empty() ? exported.markdown : fmt::format("Wrote {}.\n", exported.file.string());
}

ExportedKnowledge exported_knowledge(Request& request, const std::string& workspace_id, const ExchangedNames& names) {
  const auto entries = Knowledge(request.services().database).of({workspace_id, names.ids()});
  std::vector<WrittenEntry> written;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    written.push_back({entry->id, names.name(entry->project_id), entry->created_at, entry->text});
    for (const Evidence& each : entry->evidence) {
      if (!names.reaches(each.project_id)) continue;
      written.back().evidence.push_back({each.label(names.name(each.project_id)), each});
    }
  }
  return {knowledge_as_markdown(written), entries.size()};
}

ExportedKnowledge knowledge_of_session(Request& request, ExchangeReach reach) {
  return exported_knowledge(request, request.session()->record().workspace_id, ExchangedNames(request, reach));
}

ExportedKnowledge export_tool(Request& request) {
  ExportedKnowledge reply = knowledge_of_session(request, ExchangeReach::scope);
  if (reply.markdown.size() <= longest_export_for_tool) return reply;
  throw Error(ErrorKind::refused,
              fmt::format("the knowledge is {}, too much for one result", human_size(reply.markdown.size())),
              "Page through it with recall, or ask the user to run `banyan knowledge export`.");
}

struct KnowledgeExportArguments {
  BANYAN_OPTION(std::optional<std::string>, output, "Write this file instead", .letter = 'o');
};
BOOST_DESCRIBE_STRUCT(KnowledgeExportArguments, (), (output));

ExportedKnowledge export_knowledge(Request& request, const KnowledgeExportArguments& given) {
  // A named workspace needs no session, so its knowledge can be saved after its projects have gone.
  const auto named = request.services().workspaces.find(request.options().workspace);
  ExportedKnowledge reply = named && request.options().session.empty()
                                ? exported_knowledge(request, named->id, ExchangedNames(*named))
                                : knowledge_of_session(request, ExchangeReach::workspace);
  if (!given.output) return reply;
  const fs::path file = request.caller().absolute(*given.output);
  if (fs::exists(fs::symlink_status(file))) {
    throw Error(ErrorKind::refused, file.string() + " already exists", "Remove it first, or choose another name.");
  }
  if (!fs::is_directory(file.parent_path())) {
    throw Error(ErrorKind::not_found, "there is no directory " + file.parent_path().string());
  }
  replace_file(file, reply.markdown, 0666 & ~request.caller().umask);
  reply.file = file;
  return reply;
}

/// Content that the file gives is kept as what was recorded, so that a suspect entry stays suspect.
Evidence imported_evidence(KnowledgeView& view, const ExchangedNames& names, const WrittenEvidence& written) {
  if (written.recorded.content.empty()) return view.reader().record(written.reference);
  const LineReference reference = parse_line_reference(written.reference);
  const std::size_t colon = reference.path.find(':');
  if (colon == std::string::npos || reference.first == 0) {
    throw Error(ErrorKind::usage, written.reference + " comes with content, so it needs a root and lines");
  }
  if (written.recorded.content.size() > EvidenceReader::content_limit) {
    throw Error(ErrorKind::refused,
                fmt::format("{} is over the limit of {} bytes", written.reference, EvidenceReader::content_limit));
  }
  const std::string project = reference.path.substr(0, colon);
  Evidence evidence = written.recorded;
  evidence.project_id = names.id(project);
  evidence.path = reference.path.substr(colon + 1);
  evidence.first_line = reference.first;
  return evidence;
}

struct ImportedKnowledge {
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t unchanged = 0;
};
BOOST_DESCRIBE_STRUCT(ImportedKnowledge, (), (added, updated, unchanged));

std::string imported_text(const ImportedKnowledge& counts) {
  return fmt::format("{} added, {} updated, {} unchanged.\n", counts.added, counts.updated, counts.unchanged);
}

KnowledgeEntry imported_entry(KnowledgeView& view, const ExchangedNames& names, const WrittenEntry& written) {
  KnowledgeEntry entry = view.draft(nullptr);
  if (!written.project.empty()) entry = {.project_id = names.id(written.project), .session_id = entry.session_id};
  entry.id = written.id;
  entry.text = trim(written.text);
  entry.created_at = written.created_at;
  for (const WrittenEvidence& each : written.evidence) entry.evidence.push_back(imported_evidence(view, names, each));
  return entry;
}

/// Returns the count that it belongs to. What it replaces goes to `losses`, since the file may be older.
std::size_t ImportedKnowledge::* import_entry(KnowledgeBatch& batch, const ExchangedNames& names, KnowledgeEntry entry,
                                              Strings& losses) {
  const bool says_nothing_of_evidence = entry.id.empty() && entry.evidence.empty();
  const auto known = batch.counterpart_of(entry);
  if (!known) {
    batch.add(std::move(entry));
    return &ImportedKnowledge::added;
  }
  entry.id = known->id;
  for (const Evidence& each : known->evidence) {
    if (says_nothing_of_evidence || !names.reaches(each.project_id)) entry.evidence.push_back(each);
  }
  if (entry.text == known->text && entry.evidence == known->evidence) return &ImportedKnowledge::unchanged;
  if (entry.text != known->text) losses.push_back(fmt::format("{} used to say: {}", known->id, known->text));
  for (const Evidence& old : known->evidence) {
    if (std::ranges::count(entry.evidence, old) > 0) continue;
    losses.push_back(fmt::format("{} used to rest on {}", known->id, old.label(names.name(old.project_id))));
  }
  batch.revise(std::move(entry));
  return &ImportedKnowledge::updated;
}

ImportedKnowledge import_markdown(Request& request, const std::string& file, std::string_view bytes,
                                  ExchangeReach reach) {
  KnowledgeView view(request);
  const ExchangedNames names(request, reach);
  const auto entries = knowledge_from_markdown(bytes);
  constexpr std::string_view form = "Each entry begins with \"## \", or is an item of a plain list.";
  if (entries.empty()) request.notice(fmt::format("{} has no entries. {}", file, form));
  std::vector<std::string> losses;
  std::map<std::string, std::size_t> line_of_id;
  ImportedKnowledge counts;
  const auto for_each_entry = [&](const std::function<void(const WrittenEntry&)>& take) {
    for (const WrittenEntry& entry : entries) {
      try {
        take(entry);
      } catch (const Error& cause) {
        throw Error(cause.kind(), fmt::format("{}, entry at line {}: {}", file, entry.line, cause.what()),
                    std::string(trim("Nothing was imported. " + cause.hint())));
      }
    }
  };
  // Evidence is read from files, and so before the transaction.
  std::map<const WrittenEntry*, KnowledgeEntry> read;
  std::set<std::string> projects;
  for_each_entry([&](const WrittenEntry& entry) {
    if (!entry.id.empty() && !line_of_id.emplace(entry.id, entry.line).second) {
      throw Error(ErrorKind::usage, fmt::format("it has the id of the entry at line {}", line_of_id[entry.id]),
                  "Delete the copy's `<!-- banyan entry` line.");
    }
    read[&entry] = imported_entry(view, names, entry);
    if (!read[&entry].project_id.empty()) projects.insert(read[&entry].project_id);
  });
  Database& database = request.services().database;
  const auto attempt = [&] {
    counts = {};
    losses.clear();
    KnowledgeBatch batch(database, {view.owners().workspace_id, {projects.begin(), projects.end()}});
    for_each_entry([&](const WrittenEntry& entry) { ++(counts.*import_entry(batch, names, read[&entry], losses)); });
    return batch.commit();
  };
  // The second time, nobody can come between.
  if (!attempt()) database.transaction(attempt);
  view.store().index_words();
  for (const WrittenEntry& entry : entries) {
    if (entry.is_loose)
      request.notice(fmt::format("The text from line {} was taken as one entry. {}", entry.line, form));
  }
  for (const std::string& loss : losses) request.notice(loss);
  return counts;
}

struct KnowledgeImportArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::optional<std::string>, file, "Exported or written by hand");
  BANYAN_OPTION(std::optional<std::string>, markdown, "The text itself, instead of a file");
};
BOOST_DESCRIBE_STRUCT(KnowledgeImportArguments, (), (file, markdown));

ImportedKnowledge import_knowledge(Request& request, const KnowledgeImportArguments& given) {
  if (given.file.has_value() == given.markdown.has_value())
    throw Error(ErrorKind::usage, "give either a file or --markdown");
  if (given.markdown) return import_markdown(request, "the text", *given.markdown, ExchangeReach::workspace);
  const fs::path file = request.caller().absolute(*given.file);
  const auto bytes = read_file(file, 256 << 20);
  if (!bytes) throw Error(ErrorKind::not_found, "there is no file " + file.string());
  return import_markdown(request, file, *bytes, ExchangeReach::workspace);
}

ImportedKnowledge import_tool(Request& request, const PathArgument& given) {
  const Location file = locate_for(request, given.path, Intent::read);
  return import_markdown(request, file.label(), read_text(file), ExchangeReach::scope);
}

}  // namespace

Operations knowledge_exchange_operations() {
  return {
      {.name = "knowledge.export",
       .effect = Effect::records,
       .summary = "Print all entries as Markdown",
       .handler = handler_of<export_knowledge, exported_text>},
      {.name = "knowledge.import",
       .effect = Effect::records,
       .summary = "Add or update entries from Markdown, all of them or none",
       .handler = handler_of<import_knowledge, imported_text>},
      {.name = "knowledge_export",
       .door = Door::tool,
       .summary = "All knowledge as Markdown.",
       .handler = handler_of<export_tool, exported_text>},
      {.name = "knowledge_import",
       .door = Door::tool,
       .effect = Effect::records,
       .summary = "Save each ## section of a Markdown file as knowledge.",
       .handler = handler_of<import_tool, imported_text>},
  };
}

}  // namespace banyan
