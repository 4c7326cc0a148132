#include "agent/elicitation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.h"
#include "base/text.h"

namespace banyan {
namespace {

std::vector<FieldOption> field_options_in(const json::value& schema) {
  auto options = mapped(strings_at(schema, "enum"), [](const std::string& id) { return FieldOption{id, id}; });
  for (const char* key : {"oneOf", "anyOf"}) {
    for (const json::value& entry : array_at(schema, key)) {
      FieldOption& option = options.emplace_back(
          FieldOption{string_at(entry, "const"), string_at(entry, "title"), string_at(entry, "description")});
      if (option.name.empty()) option.name = option.id;
    }
  }
  return options;
}

std::string value_as_text(const json::value& value) {
  if (value.is_double()) return fmt::to_string(value.get_double());
  return value.is_string() ? std::string(value.get_string()) : json::serialize(value);
}

std::vector<std::string> values_as_text(const json::value& value) {
  if (value.is_null()) return {};
  return value.is_array() ? mapped(value.get_array(), value_as_text) : std::vector{value_as_text(value)};
}

json::value typed_value(const QuestionField& field, const std::vector<std::string>& values) {
  if (field.type == FieldType::choices) return to_array(values);
  if (field.type == FieldType::text || field.type == FieldType::choice) return json::string(values.front());
  json::error_code invalid;
  return json::parse(values.front(), invalid);
}

json::object field_schema(const QuestionField& field) {
  json::array options;
  for (const FieldOption& option : field.options) {
    json::object entry{{"const", option.id}, {"title", option.name}};
    if (!option.description.empty()) entry["description"] = option.description;
    options.push_back(std::move(entry));
  }
  json::object schema{{"type", word_of(field.type)}};
  if (field.type == FieldType::text || field.type == FieldType::choice) schema["type"] = "string";
  if (field.type == FieldType::choice) schema["oneOf"] = options;
  if (field.type == FieldType::choices) schema = {{"type", "array"}, {"items", json::object{{"anyOf", options}}}};
  if (!field.title.empty()) schema["title"] = field.title;
  if (!field.description.empty()) schema["description"] = field.description;
  if (!field.defaults.empty()) schema["default"] = typed_value(field, field.defaults);
  return schema;
}

}  // namespace

std::vector<QuestionField> form_fields(const json::value& schema) {
  const auto required = strings_at(schema, "required");
  return mapped(object_at(schema, "properties"), [&](const json::key_value_pair& entry) {
    const json::value& property = entry.value();
    const std::string type = string_at(property, "type");
    QuestionField field;
    field.id = std::string(entry.key());
    field.title = string_at(property, "title");
    field.description = string_at(property, "description");
    field.required = std::ranges::count(required, field.id) > 0;
    field.options = field_options_in(type == "array" ? member(property, "items") : property);
    field.defaults = values_as_text(member(property, "default"));
    field.type = enum_named<FieldType>(type).value_or(FieldType::text);
    if (!field.options.empty()) field.type = FieldType::choice;
    if (type == "array") field.type = FieldType::choices;
    return field;
  });
}

json::object form_schema(const std::vector<QuestionField>& fields) {
  json::object properties;
  json::array required;
  for (const QuestionField& field : fields) {
    properties[field.id] = field_schema(field);
    if (field.required) required.emplace_back(field.id);
  }
  return {{"type", "object"}, {"properties", properties}, {"required", required}};
}

json::object form_response(const std::vector<QuestionField>& fields, const QuestionReply& reply) {
  if (reply.action != QuestionReply::Action::accept) {
    return {{"action", reply.action == QuestionReply::Action::decline ? "decline" : "cancel"}};
  }
  json::object content;
  for (const QuestionField& field : fields) {
    if (reply.values.contains(field.id)) content[field.id] = typed_value(field, reply.values.at(field.id));
  }
  return {{"action", "accept"}, {"content", content}};
}

std::vector<std::string> form_values(const json::value& content) {
  std::vector<std::string> values;
  if (!content.is_object()) return values;
  for (const auto& entry : content.get_object()) {
    for (const std::string& value : values_as_text(entry.value())) {
      values.push_back(fmt::format("{}={}", std::string_view(entry.key()), value));
    }
  }
  return values;
}

std::vector<QuestionField> qwen_question_fields(const json::value& tool_call) {
  std::vector<QuestionField> fields;
  for (const json::value& question : array_at(member(tool_call, "_meta"), "qwenQuestions")) {
    const std::string id = fmt::format("question_{}", fields.size() / 2);
    QuestionField choice{id, string_at(question, "header"), string_at(question, "question")};
    choice.type = bool_at(question, "multiSelect") ? FieldType::choices : FieldType::choice;
    choice.options = mapped(array_at(question, "options"), [](const json::value& option) {
      return FieldOption{string_at(option, "label"), string_at(option, "label"), string_at(option, "description")};
    });
    fields.push_back(std::move(choice));
    fields.push_back({id + "_custom", "Other", "An answer of your own"});
  }
  return fields;
}

json::object qwen_answers(const FormValues& values) {
  std::map<std::int64_t, std::vector<std::string>> by_question;
  for (const auto& [id, given] : values)
    std::ranges::copy(given, std::back_inserter(by_question[leading_number(id.substr(id.find('_') + 1))]));
  json::object answers;
  for (const auto& [index, given] : by_question) answers[std::to_string(index)] = join(given, ", ");
  return answers;
}

}  // namespace banyan
