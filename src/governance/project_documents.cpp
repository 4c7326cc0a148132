#include "governance/project_documents.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/markdown.h"
#include "base/text.h"
#include "files/read.h"
#include "governance/stored_text.h"

namespace banyan {
namespace {

constexpr std::size_t document_search_entries = 5000;
constexpr std::size_t document_summary_bytes = 120;

class DocumentSearch {
 public:
  DocumentSearch(const Boundary& boundary, const Root& root, ProjectDocuments& documents, bool for_specs)
      : boundary_(boundary), root_(root), documents_(documents), for_specs_(for_specs) {}

  void run() {
    const std::string top = for_specs_ ? "openspec/specs" : "guidelines";
    visit(top, true);
    if (seen_ <= document_search_entries) return;
    documents_.notices.push_back(
        fmt::format("Only the first {} entries of {}:{} were looked at.", document_search_entries, root_.name, top));
  }

 private:
  void visit(const std::string& path, bool is_folder) try {
    const Location location = boundary_.locate(root_.name + ':' + path, Intent::read);
    const auto status = location.status();
    if (!status || boundary_.scope().owner(location.path()) == nullptr) return;
    if (boundary_.scope().owner(root_.path / path) != &root_) return;
    if (!is_folder && status->type == FileType::file) documents_.found.push_back({&root_, for_specs_, path});
    if (!is_folder || status->type != FileType::directory) return;
    for (const DirectoryEntry& entry : list_entries(location.open_directory())) {
      if (++seen_ > document_search_entries) return;
      const bool wanted = for_specs_ ? entry.name == "spec.md" : fnmatch("*.md", entry.name.c_str(), FNM_CASEFOLD) == 0;
      const bool folder = entry.type == FileType::directory;
      if (folder ? !is_git_name(entry.name) : wanted) visit(path + '/' + entry.name, folder);
    }
  } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::not_found) return;
    documents_.notices.push_back(fmt::format("{}:{} is left out: {}.", root_.name, path, cause.what()));
  }

  const Boundary& boundary_;
  const Root& root_;
  ProjectDocuments& documents_;
  bool for_specs_;
  std::size_t seen_ = 0;
};

}  // namespace

ProjectDocuments documents_in(const Boundary& boundary, const Root& root) {
  ProjectDocuments documents;
  if (root.project_id.empty()) return documents;
  for (const bool for_specs : {true, false}) DocumentSearch(boundary, root, documents, for_specs).run();
  return documents;
}

std::string document_summary(const Boundary& boundary, const ProjectDocument& document) try {
  const Page page = read_page(boundary.locate(document.label(), Intent::read), {.line_count = 40, .page_bytes = 4000});
  std::string_view title;
  std::string_view opening;  // stands in for a title
  bool in_front_matter = false;
  bool in_comment = false;
  bool in_purpose = false;
  CodeFence fence;
  for (const PageLine& each : page.lines) {
    std::string_view line = trim(without_bom(each.text));
    if (line == "---" && (in_front_matter || &each == page.lines.data())) {
      in_front_matter = !in_front_matter;
      continue;
    }
    if (in_front_matter || fence.take(line) || line.empty()) continue;
    if (in_comment || line.starts_with("<!--")) {
      in_comment = line.find("-->") == std::string_view::npos;
      continue;
    }
    if (in_purpose && !line.starts_with('#')) return first_words(line, document_summary_bytes);
    in_purpose = document.is_spec && line == "## Purpose";
    if (opening.empty()) opening = line;
    const bool can_be_title = line.starts_with('#') && title.empty() &&
                              (line == opening || opening.starts_with('<') || opening.starts_with("[!["));
    if (can_be_title) title = trim(line.substr(std::min(line.find_first_not_of('#'), line.size())));
  }
  return first_words(title.empty() ? opening : title, document_summary_bytes);
} catch (const Error&) {
  return {};
}

}  // namespace banyan
