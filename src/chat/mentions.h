#pragma once

#include "prompt/attachments.h"

namespace banyan {

class SessionScope;

PromptSources prompt_sources(const SessionScope& session, const std::stop_token& stop);

/// What a prompt's mentions stand for in a session, git's among them. Throws if one cannot be resolved.
Attachments resolve_mentions(const SessionScope& session, std::string_view prompt, const std::stop_token& stop = {});

}  // namespace banyan
