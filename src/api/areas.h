#pragma once

#include "api/operation.h"

// Each area declares its operations in a file of its own.
namespace banyan {

Operations workspace_operations();
Operations project_operations();
Operations context_operations();
Operations grant_operations();
Operations direction_operations();
Operations merge_operations();
Operations ledger_tools();
Operations agent_operations();

Operations session_operations();
Operations chat_operations();
Operations chat_follow_operations();
Operations chat_prompt_operations();
Operations prompt_operations();
Operations editor_operations();
Operations inbox_operations();
Operations network_operations();
Operations team_operations();
Operations member_tools();

Operations tool_session_operations();
Operations command_operations();
Operations run_operations();
Operations doctor_operations();
Operations file_tools();
Operations search_tools();
Operations find_tools();
Operations symbol_tools();
Operations reference_tools();

Operations checkpoint_operations();
Operations undo_operations();
Operations review_operations();
Operations first_workspace_operations();
Operations disk_operations();
Operations commit_operations();
Operations publish_operations();
Operations checks_operations();
Operations work_operations();
Operations comment_operations();
Operations dev_operations();
Operations terminal_operations();

Operations git_tools();
Operations status_operations();
Operations check_tools();
Operations test_operations();
Operations dependency_operations();
Operations memory_operations();
Operations knowledge_operations();
Operations knowledge_exchange_operations();
Operations task_operations();
Operations spec_listing_operations();
Operations lineage_operations();
Operations overview_operations();
Operations search_operations();
Operations page_operations();

Operations proposal_operations();
Operations archive_operations();
Operations apply_operations();
Operations submission_operations();

}  // namespace banyan
