#include "chat/form.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/json.h"
#include "base/mapped.h"
#include "base/text.h"

namespace banyan {
namespace {

Error bad_form(const std::vector<QuestionField>& fields, const std::string& what) {
  return {ErrorKind::usage, printable(what), printable("The fields are:\n" + join(mapped(fields, field_usage), "\n"))};
}

/// Nothing if it does not fit.
std::optional<std::string> fitting_value(const QuestionField& field, const std::string& given) {
  if (!field.options.empty()) {
    auto option = std::ranges::find(field.options, given, &FieldOption::id);
    if (option == field.options.end()) option = std::ranges::find(field.options, given, &FieldOption::name);
    return option != field.options.end() ? std::optional(option->id) : std::nullopt;
  }
  json::error_code invalid;
  const json::value value = json::parse(given, invalid);
  const bool is_number = value.is_number() && std::isfinite(value.to_number<double>());
  const bool unfit = (field.type == FieldType::boolean && !value.is_bool()) ||
                     (field.type == FieldType::integer && !value.is_int64()) ||
                     (field.type == FieldType::number && !is_number);
  return unfit ? std::nullopt : std::optional(given);
}

/// An id may itself hold an equals sign.
const QuestionField* field_named_in(const std::string& word, const std::vector<QuestionField>& fields) {
  const QuestionField* longest = nullptr;
  for (const QuestionField& field : fields) {
    if (word.starts_with(field.id + '=') && (longest == nullptr || field.id.size() > longest->id.size()))
      longest = &field;
  }
  return longest;
}

}  // namespace

FormValues filled_form(const std::vector<QuestionField>& fields, const std::vector<std::string>& given) {
  FormValues values;
  for (const std::string& word : given) {
    const QuestionField* field = field_named_in(word, fields);
    if (field == nullptr) throw bad_form(fields, fmt::format("\"{}\" names no field", utf8_prefix(word, 200)));
    const std::string text = valid_utf8(word.substr(field->id.size() + 1));
    if (text.empty()) continue;
    const auto value = fitting_value(*field, text);
    if (!value) throw bad_form(fields, fmt::format("{} cannot be \"{}\"", field->id, utf8_prefix(text, 200)));
    std::vector<std::string>& taken = values[field->id];
    if (!taken.empty() && field->type != FieldType::choices) throw bad_form(fields, field->id + " takes one value");
    if (std::ranges::count(taken, *value) == 0) taken.push_back(*value);
  }
  for (const QuestionField& field : fields) {
    if (!field.required || values.contains(field.id)) continue;
    if (field.defaults.empty()) throw bad_form(fields, field.id + " needs an answer");
    values[field.id] = field.defaults;
  }
  return values;
}

std::string form_text(const std::vector<QuestionField>& fields, const FormValues& values) {
  std::vector<std::string> lines;
  for (const QuestionField& field : fields) {
    if (!values.contains(field.id)) continue;
    const auto names = mapped(values.at(field.id), [&](const std::string& value) {
      const auto option = std::ranges::find(field.options, value, &FieldOption::id);
      return option != field.options.end() ? option->name : value;
    });
    lines.push_back(fmt::format("{}: {}", field.title.empty() ? field.id : field.title, join(names, ", ")));
  }
  return join(lines, "\n");
}

std::string field_usage(const QuestionField& field) {
  std::string takes = join(mapped(field.options, &FieldOption::name), "|");
  if (takes.empty()) takes = field.type == FieldType::boolean ? "true|false" : fmt::format("<{}>", word_of(field.type));
  const std::string& asks = field.description.empty() ? field.title : field.description;
  return std::string(
      trim(fmt::format("{}={}{}  {}", field.id, takes, field.type == FieldType::choices ? " ..." : "", asks)));
}

}  // namespace banyan
