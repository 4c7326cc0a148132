#pragma once

#include "agent/acp_types.h"

// Filling in the form of an agent's question.
namespace banyan {

/// From words of the form FIELD=VALUE. A choice may be given by its name, and a required field that is left out takes
/// its default. Throws if a value does not fit or is missing.
FormValues filled_form(const std::vector<QuestionField>& fields, const std::vector<std::string>& given);

/// A line for each answer.
std::string form_text(const std::vector<QuestionField>& fields, const FormValues& values);

/// How to give a field on the command line, and what it asks.
std::string field_usage(const QuestionField& field);

}  // namespace banyan
