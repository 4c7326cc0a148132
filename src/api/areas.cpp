#include "api/areas.h"

namespace banyan {

const Operations& all_operations() {
  static const Operations all = [] {
    Operations operations;
    const auto add = [&](Operations area) { std::ranges::move(area, std::back_inserter(operations)); };
    // These are about what each project holds, and start nothing in the primary one.
    const auto add_by_project = [&](Operations area) {
      for (Operation& operation : area) operation.needs_primary = false;
      add(std::move(area));
    };
    add(workspace_operations());
    add(project_operations());
    add(context_operations());
    add(grant_operations());
    add(direction_operations());
    add(merge_operations());
    add_by_project(proposal_operations());
    add(apply_operations());
    add(archive_operations());
    add(submission_operations());
    add(agent_operations());

    add(session_operations());
    add(chat_operations());
    add(chat_follow_operations());
    add(chat_prompt_operations());
    add(prompt_operations());
    add(editor_operations());
    add(inbox_operations());
    add(network_operations());
    add(team_operations());
    add(member_tools());

    add(tool_session_operations());
    add(command_operations());
    add(run_operations());
    add(doctor_operations());
    add(file_tools());
    add(search_tools());
    add(find_tools());
    add(symbol_tools());
    add(reference_tools());

    add(checkpoint_operations());
    add(undo_operations());
    add(first_workspace_operations());
    add(disk_operations());
    add(commit_operations());
    add(publish_operations());
    add(checks_operations());
    add(work_operations());
    add(comment_operations());
    add(dev_operations());
    add(terminal_operations());

    add(git_tools());
    add(status_operations());
    add(check_tools());
    add(test_operations());
    add(dependency_operations());
    add(memory_operations());
    add_by_project(knowledge_operations());
    add_by_project(knowledge_exchange_operations());
    add(task_operations());
    add_by_project(spec_listing_operations());
    add_by_project(lineage_operations());
    add(overview_operations());
    add(ledger_tools());
    add(search_operations());
    add(page_operations());
    add(review_operations());
    return operations;
  }();
  return all;
}

}  // namespace banyan
