#include "cli/chat_dialogs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "chat/form.h"
#include "chat/host_questions.h"
#include "tty/line_editor.h"

namespace banyan {
namespace {

// An Enter that comes sooner was meant for whatever was there before.
constexpr Timestamp reading_time_ms = 400;
constexpr std::size_t most_entries_shown = 10;

Footer menu_footer(const Menu& menu, const LineEditor& editor, bool live) {
  const std::size_t columns = Screen::columns(STDERR_FILENO);
  Footer footer{{}, StyledLine(menu.question + ' ', Style::bold), editor.text(), editor.before_cursor().size()};
  const std::string keys = fmt::format("{}Enter confirms · {}{}", menu.several ? "Space ticks · " : "", menu.keys,
                                       menu.yields_to_tab ? " · Tab writes a follow-up" : "");
  if (live) footer.above.push_back(labelled_rule({keys, Style::dim}, columns));
  append_lines(footer.above, menu.lines(footer.typed, columns, live ? most_entries_shown : SIZE_MAX));
  return footer;
}

/// Nothing if the line chooses nothing yet.
std::optional<MenuOutcome> confirmed(Menu& menu, LineEditor& editor) {
  const std::string typed = editor.text();
  if (menu.entries.empty()) return MenuOutcome{MenuOutcome::Kind::chosen, {}, std::string(trim(typed))};
  MenuOutcome outcome{MenuOutcome::Kind::chosen, menu.all_chosen(typed), menu.text_in(typed)};
  if (outcome.entries.empty()) return std::nullopt;
  const auto wants_text =
      std::ranges::find_if(outcome.entries, [&](std::size_t i) { return menu.entries[i].takes_text; });
  if (wants_text == outcome.entries.end() || !outcome.text.empty()) return outcome;
  for (const std::size_t i : outcome.entries) menu.entries[i].checked = i != *wants_text;
  menu.pointed = *wants_text;
  editor.take();
  return std::nullopt;
}

/// An agent chooses the kinds of its own calls, but not the id of a request.
bool is_about_host(const Event& request) {
  return request.tool.kind == host_call_kind && request.tool.id == request.request;
}

/// A letter stands for an option only where that says no more than the letter does.
Strings words_for(const Event& request, const PermissionOption& option) {
  const auto& all = request.options;
  const bool first = &*std::ranges::find(all, option.kind, &PermissionOption::kind) == &option;
  if (option.kind == "allow_once" && first) return {"y", "yes"};
  if (option.kind == "reject_once" && first) return {"n", "no"};
  if (is_about_host(request)) return {option.id.substr(0, 1), option.id};
  const bool only = std::ranges::count(all, option.kind, &PermissionOption::kind) == 1;
  return option.kind == "allow_always" && only && request.tool.kind != "switch_mode" ? Strings{"a", "always"}
                                                                                     : Strings();
}

Menu permission_menu(const Event& request) {
  Menu menu{.question = "Allow?", .keys = "Esc rejects"};
  for (const PermissionOption& option : request.options) {
    if (option.kind == "allow_once" && !menu.pointed) menu.pointed = menu.entries.size();
    menu.entries.push_back({option.name, "", words_for(request, option)});
  }
  menu.entries.push_back({.name = "Reject with a reason", .detail = "type it", .takes_text = true});
  return menu;
}

/// The free answer that an agent offers beside a choice, as a field whose id extends the choice's.
const QuestionField* other_answer_to(const QuestionField& field, const std::vector<QuestionField>& fields) {
  const QuestionField* next = &field == &fields.back() ? nullptr : &field + 1;
  const bool extends = next != nullptr && !field.options.empty() && !field.required && !next->required &&
                       next->type == FieldType::text && next->id.starts_with(field.id + '_');
  return extends ? next : nullptr;
}

std::vector<FieldOption> options_of(const QuestionField& field) {
  if (field.type == FieldType::boolean) return {{"true", "Yes"}, {"false", "No"}};
  return field.options;
}

Menu field_menu(const QuestionField& field, const QuestionField* other) {
  Menu menu{.question = "Answer:", .several = field.type == FieldType::choices, .keys = "Esc declines"};
  StyledLines heading = styled_lines(field.title.empty() ? field.id : field.title, Style::bold);
  append_lines(heading, styled_lines(field.description));
  for (const FieldOption& option : options_of(field)) {
    const bool preset = std::ranges::count(field.defaults, option.id) > 0;
    if (menu.entries.empty() || preset) menu.pointed = menu.entries.size();
    menu.entries.push_back({.name = option.name, .detail = option.description, .checked = preset && menu.several});
    if (field.type == FieldType::boolean)
      menu.entries.back().words = option.id == "true" ? Strings{"y", "yes"} : Strings{"n", "no"};
  }
  if (menu.entries.empty() && !field.defaults.empty())
    heading.emplace_back("Enter takes " + field.defaults[0], Style::dim);
  if (other != nullptr) menu.entries.push_back({.name = "Something else", .detail = "type it", .takes_text = true});
  if (!menu.entries.empty() && !field.required && !menu.several) menu.entries.push_back({"Skip"});
  menu.heading = hanging({}, heading, Screen::columns(STDERR_FILENO));
  return menu;
}

Strings values_in(const MenuOutcome& outcome, const QuestionField& field, const QuestionField* other) {
  const auto options = options_of(field);
  Strings values;
  for (const std::size_t entry : outcome.entries) {
    if (entry < options.size()) values.push_back(field.id + '=' + options[entry].id);
  }
  const std::string& text =
      outcome.text.empty() && options.empty() && !field.defaults.empty() ? field.defaults[0] : outcome.text;
  if (!text.empty()) values.push_back((other != nullptr ? other->id : field.id) + '=' + text);
  return values;
}

using AskMenu = std::function<MenuOutcome(Menu)>;

/// Field by field. One whose answer does not fit is asked again.
MenuOutcome fill_in(const Event& question, const AskMenu& ask, ChatView& view, Strings& values) {
  if (question.fields.empty())
    return ask({.question = "Answer:", .entries = {{"Accept"}}, .pointed = 0, .keys = "Esc declines"});
  for (std::size_t i = 0; i < question.fields.size();) {
    const QuestionField& field = question.fields[i];
    const QuestionField* other = other_answer_to(field, question.fields);
    MenuOutcome outcome = ask(field_menu(field, other));
    if (outcome.kind != MenuOutcome::Kind::chosen) return outcome;
    const Strings given = values_in(outcome, field, other);
    try {
      filled_form(other != nullptr ? std::vector{field, *other} : std::vector{field}, given);
    } catch (const Error& unfit) {
      view.say(unfit.what(), Style::red);
      continue;
    }
    values.insert(values.end(), given.begin(), given.end());
    i += other != nullptr ? 2 : 1;
  }
  return {MenuOutcome::Kind::chosen};
}

/// Nothing if the user puts it off.
std::optional<bool> ask_agreement(ChatFollower& chat, const std::string& question) {
  chat.terminal().discard_keys();
  const auto entry = pick(chat, {.question = question,
                                 .entries = {{"Yes", "", {"y", "yes"}}, {"No", "", {"n", "no"}}, {"Later"}},
                                 .pointed = 2,
                                 .keys = "Esc puts it off"});
  return entry.value_or(2) == 2 ? std::nullopt : std::optional(entry == 0);
}

}  // namespace

MenuOutcome run_menu(ChatFollower& chat, Menu menu, const std::function<bool()>& wanted) {
  using enum Keystroke::Kind;
  LiveTerminal& terminal = chat.terminal();
  const bool live = terminal.has_keyboard();
  // Without the keyboard an empty line could have been typed at any time.
  if (!live) menu.pointed.reset();
  LineEditor editor({});
  for (Timestamp unread_until = wanted ? now() + reading_time_ms : 0; !wanted || wanted();) {
    const auto key = chat.next_key(menu_footer(menu, editor, live));
    if (!key) continue;
    if (key->kind == closed || key->kind == interrupt) terminal.put_back({*key});
    if (key->kind == closed || key->kind == interrupt || (key->kind == tab && menu.yields_to_tab)) break;
    if (key->kind == escape) return {MenuOutcome::Kind::declined};
    if (key->kind == enter) {
      if (now() < unread_until) continue;
      if (auto outcome = confirmed(menu, editor)) return std::move(*outcome);
      if (!live) editor.take();
      continue;
    }
    unread_until = 0;
    const bool is_text = !menu.text_in(editor.text()).empty();
    if (is_text || !menu.press(*key, editor.text())) {
      editor.edit(*key);
    } else {
      editor.take();
    }
  }
  return {MenuOutcome::Kind::put_off, {}, editor.text()};
}

std::optional<std::size_t> pick(ChatFollower& chat, Menu menu) {
  const MenuOutcome outcome = run_menu(chat, std::move(menu));
  // Ctrl-C has ended the menu, and nothing else.
  if (outcome.kind == MenuOutcome::Kind::put_off && chat.terminal().attended()) chat.terminal().next_key(0);
  return outcome.entries.empty() ? std::nullopt : std::optional(outcome.entries.front());
}

std::optional<std::string> answer_waiting(ChatFollower& chat, bool yields_to_tab) {
  const Event request = *chat.waiting();
  const AskMenu ask = [&](Menu menu) {
    menu.yields_to_tab = yields_to_tab;
    return run_menu(chat, std::move(menu),
                    [&] { return chat.waiting() != nullptr && chat.waiting()->request == request.request; });
  };
  const bool question = request.type == EventType::question;
  Strings values;
  const MenuOutcome outcome = question ? fill_in(request, ask, chat.view(), values) : ask(permission_menu(request));
  if (outcome.kind == MenuOutcome::Kind::put_off) return outcome.text;

  std::string_view operation = "inbox.reject";
  json::object arguments{{"id", request.request}};
  if (outcome.kind == MenuOutcome::Kind::chosen && question) {
    operation = "inbox.answer";
    arguments["values"] = to_array(values);
  } else if (outcome.kind == MenuOutcome::Kind::chosen && outcome.entries.front() < request.options.size()) {
    const PermissionOption& option = request.options[outcome.entries.front()];
    if (option.allows()) operation = "inbox.approve";
    arguments["option"] = option.id;
  } else if (!outcome.text.empty()) {
    arguments["reason"] = outcome.text;
  }
  try {
    chat.call("Answering", operation, std::move(arguments));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::not_found) throw;
    chat.view().say("That request was already answered or withdrawn.", Style::yellow);
    chat.note_answered(request.request);
    return outcome.text;
  }
  chat.note_answered(request.request);
  return std::nullopt;
}

bool settle_standing(ChatFollower& chat, bool can_ask) {
  ChatView& view = chat.view();
  const auto standing = from_json<ChatStanding>(chat.call("Finishing", "chat.standing").data);
  view.say(trim(standing.progress));
  bool agreed = false;
  bool rejected = false;
  for (const ShownSubmission& each : standing.waiting) {
    const bool plan = each.kind == SubmissionKind::plan;
    view.say((plan ? "Plan: " : "") + each.title, Style::bold);
    view.say(each.text);
    const auto answer = can_ask ? ask_agreement(chat, plan ? "Approve this plan?" : "Confirm this set?") : std::nullopt;
    if (!answer) {
      view.say(fmt::format("It waits for `banyan inbox approve {0}` or `banyan inbox reject {0}`.", each.id));
    } else if (!bool_at(chat.call("Answering", "chat.answer", {{"id", each.id}, {"approve", *answer}}).data,
                        "answered")) {
      view.say("That was already answered or replaced.", Style::yellow);
    } else {
      (*answer ? agreed : rejected) = true;
    }
  }
  if (rejected) view.say("Tell the agent what should differ.", Style::dim);
  return agreed && !rejected;
}

}  // namespace banyan
