#pragma once

#include "agent/acp_types.h"
#include "base/json.h"

// Between the forms of ACP's elicitation and plain values.
namespace banyan {

/// A property of a type that ACP does not know becomes a text field.
std::vector<QuestionField> form_fields(const json::value& schema);
json::object form_schema(const std::vector<QuestionField>& fields);

/// The values must fit their fields.
json::object form_response(const std::vector<QuestionField>& fields, const QuestionReply& reply);
/// The `content` of a response, as FIELD=VALUE.
std::vector<std::string> form_values(const json::value& content);

/// Qwen asks in a permission request, and takes the answers beside the outcome. No fields if the call is no question.
std::vector<QuestionField> qwen_question_fields(const json::value& tool_call);
json::object qwen_answers(const FormValues& values);

}  // namespace banyan
