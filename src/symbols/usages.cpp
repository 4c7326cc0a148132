#include "symbols/usages.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/mapped.h"
#include "base/parallel.h"
#include "base/text.h"
#include "symbols/code_text.h"
#include "symbols/file_purpose.h"
#include "symbols/root_symbols.h"
#include "symbols/source.h"

namespace banyan {
namespace {

constexpr std::size_t usage_line_width = 160;

struct UsingFile : FileUses {
  const FileGroup* group = nullptr;
  std::size_t listed = 0;  // its place in the group
  bool is_module = false;  // it exports the name as its default
  bool defines = false;
  bool lacks_definition = false;  // of anything by this name
};

/// `lib/a/index.js` and `lib/a.js` are both imported as `lib/a`.
fs::path module_path(fs::path path) {
  static const RE2 extension(R"(\.[cm]?[jt]sx?)");
  if (RE2::FullMatch(path.extension().string(), extension)) path.replace_extension();
  return path.filename() == "index" ? path.parent_path() : path;
}

class UsageFinder {
 public:
  UsageFinder(SymbolIndex& index, const SymbolContext& context, const UsageSources& sources, const SymbolName& name)
      : index_(index), context_(context), sources_(sources), name_(name) {}

  Usages find(PageRange range, bool with_texts) {
    const FileSet named = sources_.search({.text = name_.last(), .fixed = true}, result_.omissions);
    scan(named, true);
    parse(named, name_.word());
    mark_definitions();
    const FileSet importing = find_default_imports();
    fill_page(range, with_texts);
    return std::move(result_);
  }

 private:
  using Imports = std::vector<NameUse>;

  const Root& root_of(const FileGroup& group) const {
    return context_.boundary.scope().root(group.label_prefix.substr(0, group.label_prefix.size() - 1));
  }

  static std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

  static void with_source(ContentReader& reader, const FileGroup& group, std::size_t file,
                          const std::function<void(std::string_view)>& use) {
    std::string storage;
    reader.with_content(group, file, [&](std::string_view bytes) { use(searchable_text(bytes, storage)); });
  }

  /// On the first pass it takes every file, and on the second those that import one of `modules_`.
  void scan(const FileSet& files, bool first_pass) {
    for (const FileGroup& group : files) {
      in_parallel(group.files.size(), [&](const NextJob& next) {
        ContentReader reader;
        for (auto file = next(); file && !context_.stop.stop_requested(); file = next()) {
          try {
            with_source(reader, group, *file,
                        [&](std::string_view text) { scan_file(group, *file, text, first_pass); });
          } catch (const Error& error) {
            const std::lock_guard lock(mutex_);
            if (first_pass) result_.omissions.add(fmt::format("{} ({})", group.label(*file), error.what()));
          }
        }
      });
    }
    throw_if_stopped(context_.stop);
  }

  void scan_file(const FileGroup& group, std::size_t listed, std::string_view source, bool first_pass) {
    UsingFile file{FileUses{&root_of(group), group.files[listed].path}, &group, listed};
    const auto mentioned = lines_with_word(source, name_.last());
    if (first_pass && mentioned.empty()) return;
    const std::string base = file_name(file.path);
    if (has_known_syntax(base) || context_.ctags.knows(base) || source.starts_with("#!")) {
      const std::string code = code_of(source, base);
      Imports imports = first_pass ? Imports() : imports_of_modules(file, code, source);
      if (!first_pass && imports.empty()) return;
      file.uses = uses_of_name(code, name_.last(), std::move(imports));
      file.is_module = first_pass && exports_as_default(code, name_.last());
      file.is_test = is_test_or_example(file.path);
    }
    const std::lock_guard lock(mutex_);
    for (const std::uint32_t line : mentioned) {
      if (first_pass && !std::ranges::binary_search(file.uses, line, {}, &NameUse::line)) ++result_.mentions;
    }
    if (file.uses.empty()) return;
    UsingFile& known = files_[{file.root, file.path}];
    if (!known.defines) known = std::move(file);
  }

  void parse(const FileSet& files, const std::string& word) {
    for (const FileGroup& group : files) {
      if (group.files.empty()) continue;
      const Root& root = root_of(group);
      index_.with_root(context_, root, [&](RootSymbols& symbols) {
        result_.unparsed +=
            symbols.parse(context_.ctags, excluded_paths(context_.boundary, root),
                          {.word = word, .deadline = context_.deadline, .stop = context_.stop},
                          [&] { return mapped(group.files, [](const ListedFile& file) { return file.path; }); });
      });
    }
  }

  /// Calls `use` with each of these files that Ctags has parsed.
  template <class Use>
  void with_symbols(const std::vector<UsingFile*>& files, const Use& use) {
    for (const Root* root : context_.boundary.scope().file_owners()) {
      if (std::ranges::none_of(files, [&](const UsingFile* file) { return file->root == root; })) continue;
      index_.with_root(context_, *root, [&](RootSymbols& symbols) {
        for (UsingFile* file : files) {
          const auto entry = file->root == root ? symbols.files().find(file->path) : symbols.files().end();
          if (entry != symbols.files().end() && entry->second.key != 0) use(*file, entry->second, symbols);
        }
      });
    }
  }

  std::vector<UsingFile*> all_files() {
    std::vector<UsingFile*> all;
    all.reserve(files_.size());
    for (auto& [place, file] : files_) all.push_back(&file);
    return all;
  }

  /// The best kind of definition decides which roots define the name: a test's local does not count beside a function.
  void mark_definitions() {
    std::map<std::pair<Role, bool>, std::set<UsingFile*>> definers;
    bool only_methods = name_.is_qualified();
    with_symbols(all_files(), [&](UsingFile& file, const SourceFile& parsed, RootSymbols& symbols) {
      file.lacks_definition = !parsed.defines(name_.keys().front());
      if (file.lacks_definition) return;
      symbols.record(parsed.key).for_each_symbol([&](const Symbol& symbol) {
        if (symbol.name != name_.last()) return;
        const auto use = std::ranges::lower_bound(file.uses, symbol.line, {}, &NameUse::line);
        if (use == file.uses.end() || use->line != symbol.line || use->kind == UseKind::import) return;
        // Those of other types stay, since they may override this one.
        use->kind = UseKind::definition;
        if (!name_.matches(symbol, file.path)) return;
        only_methods &= symbol.in_type && symbol.role == Role::function;
        definers[{std::min(symbol.role, Role::private_to_file), !file.is_test}].insert(&file);
      });
    });
    if (definers.empty()) return;
    for (UsingFile* file : definers.rbegin()->second) {
      file->defines = true;
      defining_.insert(file->root);
    }
    if (only_methods) leave_out_bare_names();
  }

  /// Outside the body of a type, these languages reach a method only through a dot.
  void leave_out_bare_names() {
    for (UsingFile* file : all_files()) {
      if (!file->lacks_definition || !(file->path.ends_with(".py") || file->path.ends_with(".go"))) continue;
      result_.bare_names += std::erase_if(file->uses, std::not_fn(&NameUse::selected));
    }
  }

  /// Whoever imports a JavaScript module's default export chooses its name, so those files need not hold this one.
  FileSet find_default_imports() {
    std::set<std::string> endings;
    for (const auto& [place, file] : files_) {
      if (!file.is_module || !file.defines) continue;
      const fs::path module = module_path(file.root->path / file.path);
      modules_.insert(module);
      endings.insert(RE2::QuoteMeta(module.filename().string()) + R"([/.'"])");
      if (module.filename() == fs::path(file.path).stem()) continue;
      endings.insert(R"(['"][./]+(index(\.\w+)?)?['"])");
      for (const fs::path& folder : {module, module.parent_path()}) {
        const bool is_entry = folder == module || module.filename() == "src" || module.filename() == "lib";
        const std::string package = is_entry ? sources_.package_in(folder) : "";
        if (package.empty()) continue;
        packages_.insert(package);
        modules_.insert(folder);
        endings.insert(RE2::QuoteMeta(package) + "['\"]");
      }
    }
    if (endings.empty()) return {};
    Omissions already_stated;
    FileSet files = sources_.search({join({endings.begin(), endings.end()}, "|")}, already_stated);
    for (FileGroup& group : files) {
      std::erase_if(group.files, [](const ListedFile& file) { return !has_known_syntax(file.path); });
    }
    scan(files, false);
    for (const std::string& alias : aliases_) {
      parse(sources_.search({.text = alias, .fixed = true}, already_stated), alias);
    }
    return files;
  }

  Imports imports_of_modules(const FileUses& file, std::string_view code, std::string_view source) {
    Imports imports;
    const fs::path folder = (file.root->path / file.path).parent_path();
    for (const auto& [line, alias, module] : default_imports(code, source)) {
      if (module.starts_with('.') ? !modules_.contains(module_path(normal_path(folder / module)))
                                  : !packages_.contains(module)) {
        continue;
      }
      imports.push_back({line, UseKind::import, alias});
      const std::lock_guard lock(mutex_);
      if (!alias.empty()) aliases_.insert(alias);
    }
    return imports;
  }

  void fill_page(PageRange range, bool with_texts) {
    std::vector<const Root*> roots = context_.boundary.scope().file_owners();
    std::ranges::stable_partition(roots, [&](const Root* root) { return defining_.contains(root); });
    std::set<const Root*> unrelated;
    for (const Root* root : roots) {
      const auto is_used = [&](const Root* definer) { return sources_.can_depend(*root, *definer); };
      if (defining_.contains(root)) result_.defining_roots.push_back(root->name);
      if (!defining_.empty() && std::ranges::none_of(defining_, is_used)) unrelated.insert(root);
    }
    const auto place_of = [&](const UsingFile* file) { return std::ranges::find(roots, file->root) - roots.begin(); };

    std::vector<UsingFile*> files = all_files();
    std::erase_if(files, [](const UsingFile* file) { return file->uses.empty(); });
    for (UsingFile* file : files) file->unrelated = unrelated.contains(file->root);
    std::ranges::stable_sort(files, {}, [&](const UsingFile* file) {
      return std::tuple(file->unrelated, file->is_test, place_of(file), !file->defines);
    });
    result_.file_count = files.size();
    for (UsingFile* file : files) {
      const std::size_t first = std::exchange(result_.total, result_.total + file->uses.size());
      const auto on_page = [&](std::size_t edge) { return std::clamp(edge, first, result_.total) - first; };
      file->uses.resize(on_page(range.offset + range.limit));
      file->uses.erase(file->uses.begin(), file->uses.begin() + on_page(range.offset));
    }
    std::erase_if(files, [](const UsingFile* file) { return file->uses.empty(); });
    std::ranges::stable_sort(files, {},
                             [&](const UsingFile* file) { return std::pair(file->unrelated, place_of(file)); });

    add_surroundings(files);
    result_.page.reserve(files.size());
    for (UsingFile* file : files) {
      if (with_texts) add_texts(*file);
      result_.page.push_back(std::move(static_cast<FileUses&>(*file)));
    }
  }

  void add_surroundings(const std::vector<UsingFile*>& files) {
    ContentReader reader;
    with_symbols(files, [&](UsingFile& file, const SourceFile& parsed, RootSymbols& symbols) {
      std::vector<Symbol> defined;
      symbols.record(parsed.key).for_each_symbol([&](const Symbol& symbol) { defined.push_back(symbol); });
      with_source(reader, *file.group, file.listed, [&](std::string_view source) {
        add_enclosing_symbols(code_of(source, file_name(file.path)), std::move(defined), file.uses);
      });
    });
  }

  static void add_texts(UsingFile& file) {
    for (const NameUse& use : file.uses) file.texts[use.line];
    read_lines(file.group->directory, file.path, file.group->files[file.listed].encoding, file.texts, usage_line_width);
  }

  SymbolIndex& index_;
  const SymbolContext& context_;
  const UsageSources& sources_;
  const SymbolName& name_;
  std::mutex mutex_;  // while files are scanned
  Usages result_;
  std::map<std::pair<const Root*, std::string>, UsingFile> files_;
  std::set<const Root*> defining_;
  std::set<fs::path> modules_;      // whose default export it is
  std::set<std::string> packages_;  // likewise
  std::set<std::string> aliases_;   // under which those are imported
};

}  // namespace

Usages find_usages(SymbolIndex& index, const SymbolContext& context, const UsageSources& sources,
                   const SymbolName& name, PageRange range, bool with_texts) {
  if (name.word().empty() || name.last().starts_with("operator ")) {
    throw Error(ErrorKind::usage, "an operator is used without its name, so its uses cannot be found",
                "Look for the uses of its type.");
  }
  return UsageFinder(index, context, sources, name).find(range, with_texts);
}

}  // namespace banyan
