// The part of an exchange that mirrors refs and their logs.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "git/repository.h"
#include "git/view/exchange.h"
#include "git/view/objects.h"
#include "git/view/private_refs.h"

namespace banyan {
namespace {

bool is_worktrees_own_ref(std::string_view name) {
  return !name.starts_with("refs/") || name.starts_with("refs/bisect/") || name.starts_with("refs/worktree/") ||
         name.starts_with("refs/rewritten/");
}

/// Git rewrites an entry's old id when it deletes the one before.
std::string_view log_entry_identity(std::string_view line) { return line.substr(line.find(' ') + 1); }

std::string newest_in_log(std::string_view log) {
  const std::string_view entry = log.empty() ? log : log_entry_identity(split(log, '\n').back());
  return std::string(entry.substr(0, entry.find(' ')));
}

std::string joined_logs(std::string first, std::string_view second) {
  std::set<std::string, std::less<>> known;
  for (const std::string_view line : split(first, '\n')) known.emplace(log_entry_identity(line));
  if (!first.empty() && !first.ends_with('\n')) first += '\n';
  // Git finds `stash@{1}` by the old id of the entry after it.
  std::string last = newest_in_log(first);
  for (const std::string_view line : split(second, '\n')) {
    const std::string_view entry = log_entry_identity(line);
    if (known.contains(entry)) continue;
    first.append(last).append(" ").append(entry).push_back('\n');
    last = entry.substr(0, entry.find(' '));
  }
  return first;
}

/// Whether the ref has been at `value` since it left `agreed`, so that its move already takes account of that.
bool has_passed(std::string_view log, const std::string& value, const std::string& agreed) {
  const auto lines = split(log, '\n');
  for (const std::string_view line : std::views::reverse(lines)) {
    const std::string_view from = line.substr(0, line.find(' '));
    if (from == value) return true;
    if (from == agreed) break;
  }
  return false;
}

class RefMirror {
 public:
  RefMirror(Exchange& exchange, const MirroredDirectory& directory)
      : exchange_(exchange),
        directory_(directory),
        agreement_(exchange.memory.refs),
        inside_(*directory.inside_refs),
        outside_(*directory.outside_refs),
        direction_(directory.prefix.empty() && exchange.layout.direction ? &*exchange.layout.direction : nullptr),
        objects_(exchange.layout.real / directory.common_prefix() / "objects", directory.id_size, true) {}

  void run() {
    std::set<std::string> names;
    for (const Digests* all : {&inside_.refs, &outside_.refs, &inside_.logs, &outside_.logs}) {
      for (const auto& [name, value] : *all) names.insert(name);
    }
    for (const std::string& name : agreement_.names_in(directory_.prefix + "refs/")) names.insert("refs/" + name);
    for (const std::string& name : names) plan(name);

    announce_carrying();
    std::set<std::string> left = write(outside_, outward_);
    for (const std::string& name : left) {
      for (const std::string& file : {name, std::string("packed-refs"), std::string("reftable/tables.list")})
        exchange_.put_off(directory_.prefix + file);
    }
    std::erase_if(inward_,
                  [&](const RefEdit& edit) { return left.contains(edit.name) || left.contains(rescue_of(edit.name)); });
    left.merge(write(inside_, inward_));
    for (const auto& [name, outcome] : outcomes_) {
      if (left.contains(name) || left.contains(rescue_of(name))) continue;
      agreement_.set(directory_.prefix + name, outcome.value);
      agreement_.set(log_key(name), outcome.log);
      if (direction_ != nullptr && name == direction_->branch && outcome.has_moved)
        agreement_.set(" carried", outcome.is_carried ? outcome.value : "");
      if (!outcome.notice.empty()) exchange_.tell(outcome.notice);
    }
    if (direction_ != nullptr) hold_private_refs();
  }

 private:
  struct Outcome {
    std::string value;
    Agreed log;
    bool has_moved = false;
    bool is_carried = false;
    std::string notice;
  };

  std::string log_key(const std::string& name) const { return directory_.prefix + "logs/" + name; }
  std::string rescue_of(const std::string& name) const { return value_of(rescues_, name); }

  /// After a crash both sides have the new commit, and nothing else would tell which of them had it first.
  void announce_carrying() {
    const auto own = direction_ != nullptr ? outcomes_.find(direction_->branch) : outcomes_.end();
    if (own == outcomes_.end() || !own->second.is_carried) return;
    agreement_.set(" carried", own->second.value);
    agreement_.save();
  }

  Flow flow_of(const std::string& name) const {
    if (is_worktrees_own_ref(name)) {
      if (directory_.access == ViewAccess::write) return Flow::both;
      return name == "HEAD" || directory_.access == ViewAccess::read ? Flow::forced : Flow::none;
    }
    if (directory_.is_linked()) return Flow::none;
    if (name.starts_with(holding_refs)) return Flow::none;
    if (direction_ == nullptr) return exchange_.shared_flow(directory_);
    if (name == direction_->branch) return Flow::both;
    return name == "refs/stash" ? Flow::none : Flow::inward;
  }

  /// A branch that only a direction's sandbox has would look unborn to the user's git. So a HEAD that is on one counts
  /// as detached at its commit.
  std::string inside_value(const std::string& name) const {
    std::string value = value_of(inside_.refs, name);
    const auto& direction = exchange_.layout.direction;
    if (name != "HEAD" || !direction || !directory_.is_linked() || !value.starts_with("ref: ")) return value;
    const std::string branch = value.substr(std::string_view("ref: ").size());
    const std::string tip = value_of(directory_.repository->inside_refs->refs, branch);
    const bool is_private =
        branch != direction->branch && value_of(directory_.repository->outside_refs->refs, branch).empty();
    return is_private && is_object_id(tip) ? tip : value;
  }

  void plan(const std::string& name) {
    const Flow flow = flow_of(name);
    const std::string inside = inside_value(name);
    const std::string outside = value_of(outside_.refs, name);
    if (flow == Flow::none || outside == unknown_digest) return;
    const std::string agreed = agreement_.of(directory_.prefix + name).outside;
    const Agreed logs{value_of(inside_.logs, name), value_of(outside_.logs, name)};
    if (inside == outside && agreed == outside && logs == agreement_.of(log_key(name))) return;

    Outcome outcome{outside, logs, outside != agreed,
                    inside == outside && agreement_.of(" carried").outside == outside};
    if (flow == Flow::inward && stays_private(name, inside, outside, agreed)) {
      outcomes_[name] = outcome;
      return;
    }
    if (flow == Flow::inward) rescue_base_branch(name, inside, agreed, outcome);
    const auto log = log_for(name, flow, logs, inside != outside);
    if (!log.is_read) {
      exchange_.report.finished = false;
      return;
    }
    if (flow == Flow::both && inside != outside && inside != agreed && may_carry(name, inside)) {
      outcome.value = outside == agreed ? inside : reconcile(name, inside, outside, agreed, log.text, outcome);
      outcome.has_moved = true;
      outcome.is_carried = outcome.value == inside;
      if (outcome.value != outside && !can_carry(name, outcome.value)) return;
    }
    add_edits(name, flow, log.text, outcome);
    outcomes_[name] = std::move(outcome);
  }

  struct WantedLog {
    std::optional<std::string> text;  // none if both stay
    bool is_read = true;
  };

  WantedLog log_for(const std::string& name, Flow flow, const Agreed& present, bool moves) const {
    if (present.inside == present.outside) return {};
    const Agreed agreed = agreement_.of(log_key(name));
    const bool changed_outside = present.outside != agreed.outside;
    // A ref that is put back gets its log back.
    const bool is_carried =
        flow == Flow::both && present.inside != agreed.inside && may_carry(name, value_of(inside_.refs, name));
    if (!is_carried && !changed_outside && !moves) return {};
    const auto own = is_carried ? inside_.log(name) : "";
    const auto real = !is_carried || changed_outside ? outside_.log(name) : "";
    if (!own || !real) return {.is_read = false};
    return {real->empty() ? *own : joined_logs(*real, *own)};
  }

  void add_edits(const std::string& name, Flow flow, std::optional<std::string> log, Outcome& outcome) {
    if (outcome.value.empty() && log) log = "";
    const std::string digest = log && !log->empty() ? digest_of({*log}) : "";
    const RefStore& source = outcome.value == value_of(inside_.refs, name) ? inside_ : outside_;
    const auto add = [&](const std::string& present, std::vector<RefEdit>& edits, std::string& agreed_log) {
      RefEdit edit = source.edit_to_match(name);
      edit.value = outcome.value;
      if (present == outcome.value) edit.value.reset();
      if (log && agreed_log != digest) edit.log = log;
      if (log) agreed_log = digest;
      if (edit.value || edit.log) edits.push_back(std::move(edit));
    };
    add(inside_value(name), inward_, outcome.log.inside);
    if (flow == Flow::both) add(value_of(outside_.refs, name), outward_, outcome.log.outside);
  }

  /// If not, it is put back.
  bool may_carry(const std::string& name, const std::string& value) const {
    if (direction_ != nullptr && name == direction_->branch) return is_object_id(value);
    return value != unknown_digest && (name != "HEAD" || !value.empty());
  }

  /// Beside the old index, the moved branch would make the user's next commit take the change back.
  bool waits_for_index(const std::string& name) const {
    return std::ranges::any_of(exchange_.directories, [&](const MirroredDirectory& other) {
      const bool is_on_it = name == "HEAD" ? &other == &directory_
                                           : other.common_prefix() == directory_.prefix && other.inside_refs &&
                                                 value_of(other.inside_refs->refs, "HEAD") == "ref: " + name;
      const std::string index = other.prefix + "index";
      const bool waits = is_on_it && other.access == ViewAccess::write &&
                         value_of(other.inside, "index") != exchange_.memory.files.of(index).inside &&
                         exchange_.outside.status(index + ".lock");
      if (waits) exchange_.put_off(index);
      return waits;
    });
  }

  /// If not, it waits.
  bool can_carry(const std::string& name, const std::string& value) {
    if (waits_for_index(name)) return false;
    std::string obstacle;
    if (is_object_id(value) && (value.size() != 2 * directory_.id_size || !objects_.has(value))) {
      obstacle = fmt::format("{} names an object that the repository lacks", printable(name));
    } else if (direction_ != nullptr && value_of(outside_.refs, "HEAD") == "ref: " + name &&
               !directory_.work_tree.empty()) {
      obstacle = fmt::format("{} is checked out in {} too", short_ref_name(name), directory_.work_tree.string());
    }
    if (obstacle.empty()) return true;
    exchange_.report.held_up = obstacle;
    exchange_.tell(fmt::format("warning: {}, so it has moved only in the sandbox.", obstacle));
    return false;
  }

  static std::string rescue_name(const std::string& name, const std::string& tip) {
    return fmt::format("{}-inside-{}", name.starts_with("refs/") ? name : "refs/heads/detached", tip.substr(0, 8));
  }

  /// Both sides have moved the ref. They share the index and the files, so neither choice changes a file.
  std::string reconcile(const std::string& name, const std::string& inside, const std::string& outside,
                        const std::string& agreed, const std::optional<std::string>& log, Outcome& outcome) {
    if (name == "refs/stash" && log && is_object_id(newest_in_log(*log))) return newest_in_log(*log);
    if (inside.empty() || outside.empty()) return inside + outside;
    if (has_passed(inside_.log(name).value_or(""), outside, agreed)) return inside;
    const bool is_work = name == "HEAD" || (name.starts_with("refs/") && !name.starts_with("refs/remotes/"));
    if (!is_work || !is_object_id(inside) || has_passed(outside_.log(name).value_or(""), inside, agreed) ||
        !objects_.has(inside)) {
      return outside;
    }
    RefEdit rescue = inside_.edit_to_match(name);
    rescue.name = rescue_name(name, inside);
    if (!directory_.is_linked()) {
      rescues_[name] = rescue.name;
      outward_.push_back(rescue);
      exchange_.report.finished = false;  // the next exchange shows it inside
    }
    outcome.notice = fmt::format(
        "warning: in {}, {} moved both inside and outside the sandbox. It follows the outside, and the commits made "
        "inside are {}. No file has changed.",
        direction_ != nullptr ? direction_->name : exchange_.layout.real.string(), short_ref_name(name),
        directory_.is_linked() ? "in its reflog, at " + inside : "on the branch " + short_ref_name(rescue.name));
    return outside;
  }

  bool is_checked_out(const std::string& name) const {
    return std::ranges::any_of(exchange_.directories, [&](const MirroredDirectory& other) {
      return other.repository == &directory_ && other.access == ViewAccess::write &&
             value_of(other.inside_refs->refs, "HEAD") == "ref: " + name;
    });
  }

  bool stays_private(const std::string& name, const std::string& inside, const std::string& outside,
                     const std::string& agreed) const {
    if (inside == outside || inside == unknown_digest) return false;
    if (!inside.empty() && outside.empty() && is_checked_out(name)) return true;
    if (inside == agreed) return false;
    // The mainline's branch means the same on both sides.
    if (name == direction_->base_branch) return !inside.empty() && is_checked_out(name);
    return outside == agreed || (!inside.empty() && !name.starts_with("refs/remotes/"));
  }

  /// The mainline's branch is about to be put back, which would leave the commits made on it inside without a ref.
  void rescue_base_branch(const std::string& name, const std::string& inside, const std::string& agreed,
                          Outcome& outcome) {
    if (name != direction_->base_branch || !is_object_id(inside) || inside == agreed || inside == outcome.value) return;
    std::string revisions = inside + '\n';
    for (const auto& [other, tip] : inside_.refs) {
      if (other != name && other.starts_with("refs/heads/") && is_object_id(tip)) revisions += '^' + tip + '\n';
    }
    const ProcessResult stranded =
        exchange_.options.git(exchange_.layout.real)
            .try_run({"rev-list", "-1", "--ignore-missing", "--stdin", "--not", "--branches", "--remotes"},
                     {.input = revisions});
    if (stranded.status == 0 && stranded.out.empty()) return;
    inward_.push_back({rescue_name(name, inside), inside});
    outcome.notice = fmt::format(
        "warning: in {}, {} was moved inside the sandbox, and is put back. The commits made on it are on the branch {} "
        "there.",
        direction_->name, short_ref_name(name), short_ref_name(inward_.back().name));
  }

  std::set<std::string> write(RefStore& store, const std::vector<RefEdit>& edits) {
    std::set<std::string> left = store.write(edits);
    exchange_.moved_refs = exchange_.moved_refs || !edits.empty();
    if (!left.empty()) exchange_.report.finished = false;
    for (const RefEdit& edit : edits) {
      if (edit.value && !left.contains(edit.name)) set_ref(store.refs, edit.name, *edit.value);
    }
    return left;
  }

  void hold_private_refs() {
    std::vector<RefEdit> edits = holding_edits(exchange_.layout, inside_, outside_, agreement_);
    std::erase_if(edits, [&](const RefEdit& edit) { return !edit.value->empty() && !objects_.has(*edit.value); });
    if (inside_.log("refs/stash")) {
      write(outside_, edits);
    } else {
      exchange_.report.finished = false;
    }
  }

  Exchange& exchange_;
  const MirroredDirectory& directory_;
  Agreement& agreement_;
  RefStore& inside_;
  RefStore& outside_;
  const ViewedDirection* direction_;  // only for the refs that all worktrees share
  ObjectFinder objects_;
  std::vector<RefEdit> inward_;
  std::vector<RefEdit> outward_;
  std::map<std::string, Outcome> outcomes_;
  Refs rescues_;
};

}  // namespace

void mirror_refs(Exchange& exchange, const MirroredDirectory& directory) { RefMirror(exchange, directory).run(); }

}  // namespace banyan
