#include "session/memory.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"
#include "files/text_file.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr std::size_t memory_index_bytes = 3000;
constexpr std::size_t memory_summary_bytes = 160;

std::vector<Memory> select_memories(Database& database, const std::string& condition,
                                    const std::vector<SqlValue>& values) {
  std::vector<Memory> memories;
  for (const Row& row : database.query(
           "SELECT id, project, text, session, created_at FROM memories WHERE " + condition + " ORDER BY seq DESC",
           values)) {
    memories.push_back({row.text(0), row.text(1), row.text(2), row.text(3), row.integer(4)});
  }
  return memories;
}

std::string index_line(const Root& root, const Memory& memory) {
  const std::string_view text = memory.text;
  const std::string_view start = utf8_prefix(text.substr(0, text.find('\n')), memory_summary_bytes);
  return fmt::format("- {} {}: {}{}\n", memory.id, root.name, start, start.size() < text.size() ? "…" : "");
}

}  // namespace

Memory Memories::remember(const Root& root, std::string_view text, const std::string& session_id) {
  if (root.project_id.empty()) {
    throw Error(ErrorKind::refused, fmt::format("{} is the rest of a repository, and has no memory", root.name),
                "Name a project as root.");
  }
  if (text.size() > size_limit) {
    throw Error(ErrorKind::refused, fmt::format("the text is over the limit of {} bytes", size_limit),
                "Keep one fact in each memory, and long text in a file.");
  }
  const std::string plain = with_plain_line_ends(trim(without_bom(text)));
  if (plain.empty()) throw Error(ErrorKind::usage, "text is empty");
  if (!is_utf8(plain) || plain.find('\0') != std::string::npos) throw Error(ErrorKind::usage, "text is not UTF-8 text");

  Memory memory{new_id('m'), root.project_id, plain, session_id, now()};
  database_.transaction([&] {
    const auto known = of(root);
    if (const auto same = std::ranges::find(known, plain, &Memory::text); same != known.end()) {
      memory = *same;
      return;
    }
    if (known.size() >= count_limit) {
      throw Error(ErrorKind::refused, fmt::format("{} is at its limit of {} memories", root.name, count_limit),
                  "Forget some first; recall lists them.");
    }
    database_.execute("INSERT INTO memories (id, project, text, session, created_at) VALUES (?, ?, ?, ?, ?)",
                      {memory.id, memory.project_id, memory.text, memory.session_id, memory.created_at});
  });
  return memory;
}

void Memories::forget(const std::string& id) { database_.execute("DELETE FROM memories WHERE id = ?", {id}); }

std::vector<Memory> Memories::of(const Root& root) const {
  return select_memories(database_, "project = ?", {root.project_id});
}

std::vector<Memory> Memories::all() const { return select_memories(database_, "1", {}); }

std::optional<Memory> Memories::with_id(const std::string& id) const {
  auto found = select_memories(database_, "id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::string Memories::place_of(const std::string& project_id) const {
  const auto rows = database_.query(
      "SELECT path FROM projects WHERE id = ?1 UNION ALL SELECT path FROM project_ids WHERE id = ?1", {project_id});
  return rows.empty() ? "" : rows.front().text(0);
}

bool memory_matches(const Memory& memory, std::string_view query) {
  RE2::Options options(RE2::Quiet);
  options.set_literal(true);
  options.set_case_sensitive(false);
  return std::ranges::all_of(split(query, ' '), [&](std::string_view word) {
    return RE2::PartialMatch(memory.text, RE2(std::string(trim(word)), options));
  });
}

std::string memory_index(Database& database, const Scope& scope) {
  std::vector<std::pair<const Root*, std::vector<Memory>>> by_root;
  std::size_t left = 0;
  for (const Root* root : scope.search_order()) {
    left += by_root.emplace_back(root, Memories(database).of(*root)).second.size();
  }
  if (left == 0) return {};
  std::string text = "Notes that earlier sessions saved; they may be out of date. `recall` gives one in full.\n";
  // The roots take turns, so that one with many memories does not crowd out the others.
  for (std::size_t rank = 0; left > 0 && text.size() < memory_index_bytes; ++rank) {
    for (const auto& [root, memories] : by_root) {
      if (rank >= memories.size() || text.size() >= memory_index_bytes) continue;
      text += index_line(*root, memories[rank]);
      --left;
    }
  }
  return left == 0 ? text : text + fmt::format("[{} more; search them with `recall`.]\n", left);
}

}  // namespace banyan
