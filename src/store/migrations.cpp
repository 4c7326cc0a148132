#include "store/migrations.h"

#include <array>

namespace banyan {

std::span<const char* const> migrations() {
  static constexpr auto steps = std::to_array<const char*>({
      R"sql(
        CREATE TABLE workspaces (
          id TEXT PRIMARY KEY,
          name TEXT NOT NULL UNIQUE,
          primary_project TEXT NOT NULL,
          created_at INTEGER NOT NULL);
        CREATE TABLE project_ids (
          path TEXT PRIMARY KEY,
          id TEXT NOT NULL);
        CREATE TABLE projects (
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          position INTEGER NOT NULL,
          id TEXT NOT NULL,
          name TEXT NOT NULL,
          path TEXT NOT NULL,
          spelling TEXT NOT NULL,
          writable INTEGER NOT NULL,
          display_name TEXT NOT NULL,
          PRIMARY KEY (workspace, id));
        CREATE TABLE context_roots (
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          position INTEGER NOT NULL,
          id TEXT NOT NULL,
          name TEXT NOT NULL,
          path TEXT NOT NULL,
          spelling TEXT NOT NULL,
          writable INTEGER NOT NULL,
          role TEXT NOT NULL,
          parent TEXT NOT NULL,
          PRIMARY KEY (workspace, id));
        CREATE TABLE sessions (
          id TEXT PRIMARY KEY,
          kind TEXT NOT NULL,
          workspace TEXT NOT NULL,
          workspace_name TEXT NOT NULL,
          workspace_file TEXT NOT NULL,
          forked_from TEXT NOT NULL,
          primary_root INTEGER NOT NULL,
          active_root INTEGER NOT NULL,
          boundary TEXT NOT NULL,
          sandboxed INTEGER NOT NULL,
          created_at INTEGER NOT NULL);
        CREATE TABLE session_roots (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          position INTEGER NOT NULL,
          kind TEXT NOT NULL,
          name TEXT NOT NULL,
          path TEXT NOT NULL,
          spelling TEXT NOT NULL,
          writable INTEGER NOT NULL,
          project TEXT NOT NULL,
          parent TEXT NOT NULL,
          PRIMARY KEY (session, position));
      )sql",
      R"sql(
        CREATE TABLE agents (
          name TEXT PRIMARY KEY,
          launch TEXT NOT NULL);
      )sql",
      R"sql(
        CREATE TABLE chats (
          session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
          agent TEXT NOT NULL,
          agent_session TEXT NOT NULL,
          fork_point INTEGER NOT NULL);
        CREATE TABLE events (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          seq INTEGER NOT NULL,
          type TEXT NOT NULL,
          time INTEGER NOT NULL,
          body TEXT NOT NULL,
          PRIMARY KEY (session, seq));
        CREATE INDEX events_by_type ON events (session, type, seq);
      )sql",
      R"sql(
        CREATE TABLE given_rules (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          name TEXT NOT NULL,
          text TEXT NOT NULL,
          PRIMARY KEY (session, name));
      )sql",
      R"sql(
        CREATE TABLE memories (
          seq INTEGER PRIMARY KEY,
          id TEXT NOT NULL UNIQUE,
          project TEXT NOT NULL,
          text TEXT NOT NULL,
          session TEXT NOT NULL,
          created_at INTEGER NOT NULL);
        CREATE INDEX memories_by_project ON memories (project, seq);
      )sql",
      R"sql(
        CREATE TABLE checkpoints (
          seq INTEGER PRIMARY KEY,
          id TEXT NOT NULL UNIQUE,
          created_at INTEGER NOT NULL,
          workspace TEXT NOT NULL,
          session TEXT NOT NULL,
          reason TEXT NOT NULL,
          label TEXT NOT NULL,
          body TEXT NOT NULL);
        CREATE TABLE restores (
          id TEXT PRIMARY KEY,
          previous TEXT NOT NULL,
          steps TEXT NOT NULL,
          outcome TEXT NOT NULL DEFAULT '');
      )sql",
      R"sql(
        CREATE TABLE turns (
          id INTEGER PRIMARY KEY AUTOINCREMENT,
          series INTEGER NOT NULL,
          kind TEXT NOT NULL,
          title TEXT NOT NULL,
          session TEXT NOT NULL,
          workspace TEXT NOT NULL,
          sandboxed INTEGER NOT NULL,
          checkpoint_before TEXT NOT NULL,
          checkpoint_after TEXT NOT NULL,
          started_at INTEGER NOT NULL,
          ended_at INTEGER NOT NULL,
          cut_off INTEGER NOT NULL,
          undone INTEGER NOT NULL);
        CREATE INDEX turns_by_start ON turns (checkpoint_before);
        CREATE INDEX turns_by_end ON turns (checkpoint_after);
        CREATE TABLE turn_roots (
          turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
          position INTEGER NOT NULL,
          kind TEXT NOT NULL,
          name TEXT NOT NULL,
          path TEXT NOT NULL,
          writable INTEGER NOT NULL,
          changed INTEGER NOT NULL,
          PRIMARY KEY (turn, position));
        CREATE TABLE checkpoints_disabled (
          session TEXT PRIMARY KEY);
        CREATE TABLE agent_notes (
          seq INTEGER PRIMARY KEY,
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          text TEXT NOT NULL);
      )sql",
      R"sql(
        CREATE TABLE directions (
          id TEXT PRIMARY KEY,
          workspace TEXT NOT NULL REFERENCES workspaces,
          name TEXT NOT NULL,
          goal TEXT NOT NULL,
          state TEXT NOT NULL,
          progress TEXT NOT NULL,
          directory TEXT NOT NULL,
          port INTEGER NOT NULL UNIQUE,
          created_at INTEGER NOT NULL,
          UNIQUE (workspace, name));
        CREATE TABLE worktrees (
          direction TEXT NOT NULL REFERENCES directions ON DELETE CASCADE,
          position INTEGER NOT NULL,
          name TEXT NOT NULL,
          mainline TEXT NOT NULL,
          path TEXT NOT NULL,
          common_dir TEXT NOT NULL,
          git_dir TEXT NOT NULL,
          branch TEXT NOT NULL,
          own_branch INTEGER NOT NULL,
          base_branch TEXT NOT NULL,
          base_commit TEXT NOT NULL,
          PRIMARY KEY (direction, position));
        CREATE TABLE placements (
          direction TEXT NOT NULL REFERENCES directions ON DELETE CASCADE,
          position INTEGER NOT NULL,
          root TEXT NOT NULL,
          mainline TEXT NOT NULL,
          path TEXT NOT NULL,
          PRIMARY KEY (direction, root));
        ALTER TABLE sessions ADD COLUMN direction TEXT NOT NULL DEFAULT '';
        ALTER TABLE sessions ADD COLUMN direction_name TEXT NOT NULL DEFAULT '';
        ALTER TABLE session_roots ADD COLUMN mainline_path TEXT NOT NULL DEFAULT '';
      )sql",
      R"sql(
        CREATE TABLE merges (
          direction TEXT PRIMARY KEY REFERENCES directions,
          phase TEXT NOT NULL,
          sandboxed INTEGER NOT NULL);
        CREATE TABLE merge_steps (
          direction TEXT NOT NULL REFERENCES merges ON DELETE CASCADE,
          position INTEGER NOT NULL,
          head TEXT NOT NULL,
          index_tree TEXT NOT NULL,
          work_tree TEXT NOT NULL,
          ignored TEXT NOT NULL,
          merged_tree TEXT NOT NULL,
          result TEXT NOT NULL,
          target_branch TEXT NOT NULL,
          mainline_from TEXT NOT NULL,
          mainline_to TEXT NOT NULL,
          PRIMARY KEY (direction, position));
      )sql",
      R"sql(
        CREATE TABLE ledgers (
          id TEXT PRIMARY KEY,
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          direction TEXT REFERENCES directions ON DELETE CASCADE,
          mainline_goal TEXT NOT NULL,
          last_entry INTEGER NOT NULL);
        CREATE TABLE ledger_entries (
          ledgers TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
          position INTEGER NOT NULL,
          kind TEXT NOT NULL,
          id TEXT NOT NULL,
          text TEXT NOT NULL,
          PRIMARY KEY (ledgers, id));
        CREATE TABLE ledger_steps (
          ledgers TEXT NOT NULL REFERENCES ledgers ON DELETE CASCADE,
          position INTEGER NOT NULL,
          id TEXT NOT NULL,
          title TEXT NOT NULL,
          dependencies TEXT NOT NULL,
          state TEXT NOT NULL,
          member TEXT NOT NULL,
          blockers TEXT NOT NULL,
          result TEXT NOT NULL,
          PRIMARY KEY (ledgers, id));
      )sql",
      R"sql(
        CREATE TABLE orchestrators (
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          direction TEXT NOT NULL,
          session TEXT NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
          approval TEXT NOT NULL,
          stopped INTEGER NOT NULL,
          automatic_turns INTEGER NOT NULL,
          waits_because TEXT NOT NULL,
          PRIMARY KEY (workspace, direction));
        CREATE TRIGGER team_of_removed_direction AFTER DELETE ON directions BEGIN
          DELETE FROM orchestrators WHERE direction = old.id;
        END;
        CREATE TABLE members (
          session TEXT PRIMARY KEY,
          workspace TEXT NOT NULL,
          direction TEXT NOT NULL,
          parent TEXT NOT NULL,
          role TEXT NOT NULL,
          task TEXT NOT NULL,
          agent TEXT NOT NULL,
          approval TEXT NOT NULL,
          writes TEXT NOT NULL,
          depth INTEGER NOT NULL,
          state TEXT NOT NULL,
          result TEXT NOT NULL,
          reported INTEGER NOT NULL,
          started_at INTEGER NOT NULL,
          ended_at INTEGER NOT NULL,
          FOREIGN KEY (workspace, direction) REFERENCES orchestrators ON DELETE CASCADE);
        CREATE INDEX members_by_parent ON members (parent);
        CREATE TABLE team_messages (
          seq INTEGER PRIMARY KEY AUTOINCREMENT,
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          text TEXT NOT NULL);
        ALTER TABLE sessions ADD COLUMN narrowed INTEGER NOT NULL DEFAULT 0;
      )sql",
      R"sql(
        CREATE TABLE submissions (
          id TEXT PRIMARY KEY,
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          kind TEXT NOT NULL,
          title TEXT NOT NULL,
          text TEXT NOT NULL,
          state TEXT NOT NULL,
          submitted_at INTEGER NOT NULL);
        CREATE TABLE submitted_proposals (
          submission TEXT NOT NULL REFERENCES submissions ON DELETE CASCADE,
          name TEXT NOT NULL,
          project TEXT NOT NULL,
          id TEXT NOT NULL,
          change TEXT NOT NULL,
          generation INTEGER NOT NULL,
          PRIMARY KEY (submission, project));
        CREATE TABLE submitted_prerequisites (
          submission TEXT NOT NULL REFERENCES submissions ON DELETE CASCADE,
          owner TEXT NOT NULL,
          name TEXT NOT NULL,
          id TEXT NOT NULL,
          project TEXT NOT NULL);
        CREATE TABLE confirmed_proposals (
          project TEXT NOT NULL,
          id TEXT NOT NULL,
          generation INTEGER NOT NULL,
          confirmed_at INTEGER NOT NULL,
          PRIMARY KEY (project, id, generation));
        CREATE TABLE apply_sessions (
          session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
          root TEXT NOT NULL,
          proposal TEXT NOT NULL);
        CREATE TABLE archives (
          root TEXT PRIMARY KEY,
          name TEXT NOT NULL,
          project TEXT NOT NULL,
          id TEXT NOT NULL,
          destination TEXT NOT NULL);
        CREATE TABLE archive_specs (
          root TEXT NOT NULL REFERENCES archives ON DELETE CASCADE,
          path TEXT NOT NULL,
          old TEXT NOT NULL,
          new TEXT NOT NULL,
          is_new INTEGER NOT NULL);
      )sql",
      R"sql(
        CREATE TABLE tasks (
          seq INTEGER PRIMARY KEY,
          id TEXT NOT NULL UNIQUE,
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          title TEXT NOT NULL,
          description TEXT NOT NULL,
          state TEXT NOT NULL,
          projects TEXT NOT NULL,
          created_at INTEGER NOT NULL);
        CREATE TABLE knowledge (
          seq INTEGER PRIMARY KEY,
          id TEXT NOT NULL UNIQUE,
          workspace TEXT REFERENCES workspaces ON DELETE CASCADE,
          project TEXT NOT NULL,
          text TEXT NOT NULL,
          session TEXT NOT NULL,
          created_at INTEGER NOT NULL);
        CREATE INDEX knowledge_by_workspace ON knowledge (workspace, project);
        CREATE INDEX knowledge_by_project ON knowledge (project);
        CREATE VIRTUAL TABLE knowledge_words USING fts5 (text, tokenize = trigram);
        CREATE TRIGGER knowledge_added AFTER INSERT ON knowledge BEGIN
          INSERT INTO knowledge_words (rowid, text) VALUES (new.seq, new.text); END;
        CREATE TRIGGER knowledge_revised AFTER UPDATE OF text ON knowledge BEGIN
          UPDATE knowledge_words SET text = new.text WHERE rowid = new.seq; END;
        CREATE TRIGGER knowledge_forgotten AFTER DELETE ON knowledge BEGIN
          DELETE FROM knowledge_words WHERE rowid = old.seq; END;
        INSERT INTO knowledge SELECT seq, id, NULL, project, text, session, created_at FROM memories;
        DROP TABLE memories;
        CREATE TABLE evidence (
          entry TEXT NOT NULL REFERENCES knowledge (id) ON DELETE CASCADE,
          position INTEGER NOT NULL,
          project TEXT NOT NULL,
          path TEXT NOT NULL,
          first_line INTEGER NOT NULL,
          content TEXT NOT NULL,
          copies INTEGER NOT NULL,
          above INTEGER NOT NULL,
          below INTEGER NOT NULL,
          file_size INTEGER NOT NULL,
          PRIMARY KEY (entry, position));
        CREATE TABLE lineage_links (
          subject TEXT NOT NULL,
          kind TEXT NOT NULL,
          reference TEXT NOT NULL,
          project TEXT NOT NULL,
          title TEXT NOT NULL,
          created_at INTEGER NOT NULL,
          UNIQUE (subject, kind, reference, project));
        CREATE TABLE lineage_turns (
          id INTEGER PRIMARY KEY,
          kind TEXT NOT NULL,
          title TEXT NOT NULL,
          workspace TEXT NOT NULL,
          direction TEXT NOT NULL,
          direction_name TEXT NOT NULL,
          subjects TEXT NOT NULL,
          prompt_seq INTEGER NOT NULL,
          started_at INTEGER NOT NULL,
          ended_at INTEGER NOT NULL,
          undone INTEGER NOT NULL);
        CREATE TRIGGER lineage_follows_undo AFTER INSERT ON turns BEGIN
          UPDATE lineage_turns SET undone = new.undone WHERE id = new.id; END;
        CREATE TABLE lineage_files (
          turn INTEGER NOT NULL REFERENCES lineage_turns ON DELETE CASCADE,
          project TEXT NOT NULL,
          path TEXT NOT NULL,
          content TEXT NOT NULL,
          has_lines INTEGER NOT NULL,
          written TEXT NOT NULL,
          PRIMARY KEY (turn, project, path));
        CREATE INDEX lineage_by_file ON lineage_files (project, path);
      )sql",
      R"sql(
        ALTER TABLE confirmed_proposals ADD COLUMN prerequisites TEXT NOT NULL DEFAULT '';
        ALTER TABLE confirmed_proposals ADD COLUMN archived_content TEXT NOT NULL DEFAULT '';
      )sql", "ALTER TABLE lineage_files ADD COLUMN moved_from TEXT NOT NULL DEFAULT ''",
      R"sql(
        ALTER TABLE turns ADD COLUMN remainder TEXT NOT NULL DEFAULT '';
        ALTER TABLE turns ADD COLUMN direction TEXT NOT NULL DEFAULT '';
        ALTER TABLE turns ADD COLUMN unsure INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE turn_roots ADD COLUMN changed_git INTEGER NOT NULL DEFAULT 0;
        CREATE INDEX turns_by_series ON turns (series);
        CREATE INDEX turns_by_session ON turns (session);
        CREATE INDEX turn_roots_by_path ON turn_roots (path);
        UPDATE turns SET direction = coalesce(
          (SELECT d.id FROM turn_roots r, directions d
           WHERE r.turn = turns.id AND instr(r.path, d.directory || '/') = 1),
          (SELECT s.direction FROM sessions s WHERE s.id = turns.session),
          (SELECT l.direction FROM lineage_turns l WHERE l.id = turns.id), '');
        UPDATE turns SET unsure = 1 WHERE kind = 'run' AND (series NOT IN (0, id) OR
          EXISTS (SELECT 1 FROM turns later WHERE later.series = turns.id AND later.id != turns.id));
        CREATE TABLE turn_gaps (
          turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
          position INTEGER NOT NULL,
          checkpoint_from TEXT NOT NULL,
          checkpoint_to TEXT NOT NULL,
          PRIMARY KEY (turn, position));
        CREATE INDEX turn_gaps_by_start ON turn_gaps (checkpoint_from);
        CREATE INDEX turn_gaps_by_end ON turn_gaps (checkpoint_to);
        CREATE TABLE undo_effects (
          undo INTEGER NOT NULL,
          turn INTEGER NOT NULL,
          undone_before INTEGER NOT NULL,
          remainder_before TEXT NOT NULL,
          undone_after INTEGER NOT NULL,
          remainder_after TEXT NOT NULL,
          PRIMARY KEY (undo, turn));
        CREATE INDEX undo_effects_by_turn ON undo_effects (turn);
        CREATE TRIGGER effects_of_removed_undo AFTER DELETE ON turns BEGIN
          DELETE FROM undo_effects WHERE undo = old.id; END;
      )sql",
      R"sql(
        ALTER TABLE merges ADD COLUMN kind TEXT NOT NULL DEFAULT 'merge';
        ALTER TABLE merges ADD COLUMN before TEXT NOT NULL DEFAULT '';
        ALTER TABLE merges ADD COLUMN own TEXT NOT NULL DEFAULT '';
        CREATE TABLE merge_notices (
          id TEXT PRIMARY KEY,
          direction TEXT NOT NULL REFERENCES directions ON DELETE CASCADE,
          unfinished INTEGER NOT NULL,
          text TEXT NOT NULL,
          created_at INTEGER NOT NULL,
          told INTEGER NOT NULL,
          dismissed INTEGER NOT NULL);
      )sql", "CREATE TABLE unprotected_paths (path TEXT PRIMARY KEY)",
      R"sql(
        CREATE TABLE aside_changes (
          id TEXT PRIMARY KEY,
          turn INTEGER NOT NULL,
          session TEXT NOT NULL,
          in_place INTEGER NOT NULL,
          created_at INTEGER NOT NULL);
        CREATE TABLE aside_files (
          change TEXT NOT NULL REFERENCES aside_changes ON DELETE CASCADE,
          path TEXT NOT NULL,
          is_config INTEGER NOT NULL,
          was_staged INTEGER NOT NULL,
          without_change TEXT NOT NULL,
          with_change TEXT NOT NULL,
          PRIMARY KEY (change, path));
        CREATE TRIGGER emptied_aside_change AFTER DELETE ON aside_files BEGIN
          DELETE FROM aside_changes
          WHERE id = old.change AND NOT EXISTS (SELECT 1 FROM aside_files WHERE change = old.change); END;
        CREATE TABLE written_controls (path TEXT PRIMARY KEY, version TEXT NOT NULL, written_at INTEGER NOT NULL);
        CREATE TABLE unread_contents (id TEXT PRIMARY KEY);
      )sql",
      R"sql(
        CREATE TABLE session_hosts (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          host TEXT NOT NULL,
          PRIMARY KEY (session, host));
        CREATE TABLE open_configs (
          session TEXT NOT NULL,
          root TEXT NOT NULL,
          known TEXT NOT NULL,
          PRIMARY KEY (session, root));
        CREATE TABLE sessions_addresses (address TEXT PRIMARY KEY);
        CREATE TABLE network_log (
          session TEXT NOT NULL,
          traffic TEXT NOT NULL,
          host TEXT NOT NULL,
          port INTEGER NOT NULL,
          allowed INTEGER NOT NULL,
          workspace TEXT NOT NULL,
          reason TEXT NOT NULL,
          count INTEGER NOT NULL,
          first_at INTEGER NOT NULL,
          last_at INTEGER NOT NULL,
          PRIMARY KEY (session, traffic, host, port, allowed));
      )sql",
      R"sql(
        CREATE INDEX checkpoints_by_session ON checkpoints (session, seq);
        ALTER TABLE checkpoints ADD COLUMN roots TEXT NOT NULL DEFAULT '';
        CREATE INDEX checkpoints_by_roots ON checkpoints (roots);
        CREATE INDEX tasks_by_workspace ON tasks (workspace, seq);
        CREATE INDEX lineage_links_by_reference ON lineage_links (reference);
        CREATE INDEX submissions_by_session ON submissions (session);
        CREATE INDEX submissions_by_state ON submissions (state);
        CREATE INDEX prerequisites_by_submission ON submitted_prerequisites (submission);
        CREATE INDEX agent_notes_by_session ON agent_notes (session);
        CREATE INDEX team_messages_by_session ON team_messages (session);
        CREATE INDEX members_by_team ON members (workspace, direction);
        CREATE INDEX sessions_by_workspace ON sessions (workspace, created_at);
        CREATE INDEX sessions_by_direction ON sessions (workspace, direction_name, created_at);
        CREATE INDEX sessions_by_origin ON sessions (forked_from);
        ALTER TABLE sessions ADD COLUMN used_at INTEGER NOT NULL DEFAULT 0;
        UPDATE sessions SET used_at = strftime('%s') * 1000;
        CREATE INDEX sessions_by_use ON sessions (kind, used_at);
        CREATE TABLE lineage_subjects (
          turn INTEGER NOT NULL REFERENCES lineage_turns ON DELETE CASCADE,
          subject TEXT NOT NULL,
          PRIMARY KEY (turn, subject));
        CREATE INDEX lineage_by_subject ON lineage_subjects (subject);
        INSERT OR IGNORE INTO lineage_subjects
          SELECT t.id, s.value FROM lineage_turns t, json_each('["' || replace(t.subjects, ' ', '","') || '"]') s;
        CREATE TABLE unindexed_knowledge (seq INTEGER PRIMARY KEY);
        DROP TRIGGER knowledge_added;
        DROP TRIGGER knowledge_revised;
        CREATE TRIGGER knowledge_added AFTER INSERT ON knowledge BEGIN
          INSERT OR IGNORE INTO unindexed_knowledge VALUES (new.seq); END;
        CREATE TRIGGER knowledge_revised AFTER UPDATE OF text ON knowledge BEGIN
          INSERT OR IGNORE INTO unindexed_knowledge VALUES (new.seq); END;
      )sql",
      R"sql(
        ALTER TABLE sessions ADD COLUMN active_at INTEGER NOT NULL DEFAULT 0;
        UPDATE sessions SET active_at = max(created_at, coalesce(
          (SELECT max(time) FROM events WHERE session = sessions.id AND type = 'prompt'), 0));
        DROP INDEX sessions_by_workspace;
        DROP INDEX sessions_by_direction;
        CREATE INDEX sessions_by_workspace ON sessions (workspace, active_at);
        CREATE INDEX sessions_by_direction ON sessions (workspace, direction_name, active_at);
        CREATE TABLE chat_details (
          session TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
          title TEXT NOT NULL DEFAULT '',
          approval TEXT NOT NULL DEFAULT '',
          unseen TEXT NOT NULL DEFAULT 'idle');
        CREATE INDEX chats_unseen ON chat_details (session) WHERE unseen != 'idle';
        CREATE TABLE chat_options (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          name TEXT NOT NULL,
          value TEXT NOT NULL,
          PRIMARY KEY (session, name));
        CREATE TABLE chat_images (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          id TEXT NOT NULL,
          bytes BLOB NOT NULL,
          PRIMARY KEY (session, id));
        CREATE TABLE follow_ups (
          seq INTEGER PRIMARY KEY,
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          id TEXT NOT NULL,
          text TEXT NOT NULL,
          images TEXT NOT NULL);
        CREATE INDEX follow_ups_by_session ON follow_ups (session);
        CREATE TABLE prompt_keys (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          key TEXT NOT NULL,
          PRIMARY KEY (session, key));
        CREATE TABLE chat_usage (
          session TEXT PRIMARY KEY,
          place TEXT NOT NULL,
          input_tokens INTEGER NOT NULL,
          output_tokens INTEGER NOT NULL,
          cached_tokens INTEGER NOT NULL,
          cost_millionths INTEGER NOT NULL,
          currency TEXT NOT NULL,
          context_used INTEGER NOT NULL,
          context_size INTEGER NOT NULL,
          agent_millionths INTEGER NOT NULL);
        CREATE INDEX chat_usage_by_place ON chat_usage (place);
        CREATE TABLE chat_texts (
          seq INTEGER PRIMARY KEY,
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE);
        CREATE INDEX chat_texts_by_session ON chat_texts (session);
        CREATE VIRTUAL TABLE chat_words USING fts5 (text, tokenize = trigram);
        CREATE TRIGGER chat_text_forgotten AFTER DELETE ON chat_texts BEGIN
          DELETE FROM chat_words WHERE rowid = old.seq; END;
        INSERT INTO chat_texts (session) SELECT DISTINCT session FROM events WHERE type = 'prompt';
        INSERT INTO chat_words (rowid, text) SELECT seq, (SELECT group_concat(piece, '') FROM (
          SELECT iif(type = 'prompt', char(10) || json_extract(body, '$.text') || char(10), json_extract(body, '$.text'))
            AS piece
          FROM events e WHERE e.session = t.session AND type IN ('prompt', 'text') AND json_valid(body)
          ORDER BY e.seq)) FROM chat_texts t;
      )sql",
      R"sql(
        CREATE TABLE link_choices (
          direction TEXT NOT NULL,
          root TEXT NOT NULL,
          choice TEXT NOT NULL,
          PRIMARY KEY (direction, root));
      )sql",
      R"sql(
        CREATE TABLE pull_requests (
          direction TEXT NOT NULL REFERENCES directions ON DELETE CASCADE,
          name TEXT NOT NULL,
          worktree TEXT NOT NULL,
          forge TEXT NOT NULL,
          site TEXT NOT NULL,
          repository TEXT NOT NULL,
          number INTEGER NOT NULL,
          url TEXT NOT NULL,
          standing TEXT NOT NULL,
          seen_at INTEGER NOT NULL,
          PRIMARY KEY (direction, worktree));
        CREATE TABLE commit_steps (
          session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
          position INTEGER NOT NULL,
          name TEXT NOT NULL,
          work_tree TEXT NOT NULL,
          head TEXT NOT NULL,
          index_tree TEXT NOT NULL,
          PRIMARY KEY (session, position));
        CREATE TABLE review_comments (
          id INTEGER PRIMARY KEY AUTOINCREMENT,
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          direction TEXT REFERENCES directions ON DELETE CASCADE,
          path TEXT NOT NULL,
          line INTEGER NOT NULL,
          on_removed INTEGER NOT NULL,
          quote TEXT NOT NULL,
          text TEXT NOT NULL,
          sent_at INTEGER NOT NULL,
          file_text TEXT NOT NULL);
        CREATE TABLE review_ticks (
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          direction TEXT REFERENCES directions ON DELETE CASCADE,
          path TEXT NOT NULL,
          digest TEXT NOT NULL);
        CREATE INDEX review_ticks_by_place ON review_ticks (workspace, direction, path);
        CREATE TABLE review_marks (
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          direction TEXT REFERENCES directions ON DELETE CASCADE,
          checkpoint TEXT NOT NULL REFERENCES checkpoints (id) ON DELETE CASCADE,
          paths TEXT NOT NULL,
          made_at INTEGER NOT NULL);
      )sql",
      R"sql(
        ALTER TABLE lineage_links ADD COLUMN generation INTEGER NOT NULL DEFAULT -1;
        CREATE TABLE workspace_folders (
          path TEXT PRIMARY KEY,
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE);
        CREATE TABLE meant_prerequisites (
          project TEXT NOT NULL,
          id TEXT NOT NULL,
          generation INTEGER NOT NULL,
          needed_project TEXT NOT NULL,
          needed_id TEXT NOT NULL,
          needed_generation INTEGER NOT NULL,
          PRIMARY KEY (project, id, generation, needed_project, needed_id));
      )sql",
      R"sql(
        CREATE TABLE removed_directions (
          id TEXT PRIMARY KEY,
          workspace TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
          name TEXT NOT NULL,
          goal TEXT NOT NULL,
          removed_at INTEGER NOT NULL);
        CREATE TABLE kept_work (
          direction TEXT NOT NULL REFERENCES removed_directions ON DELETE CASCADE,
          position INTEGER NOT NULL,
          name TEXT NOT NULL,
          base_branch TEXT NOT NULL,
          ref TEXT NOT NULL,
          head TEXT NOT NULL,
          refs TEXT NOT NULL,
          kept_in TEXT NOT NULL,
          PRIMARY KEY (direction, position));
        INSERT INTO removed_directions
          SELECT direction, workspace, direction_name, '', max(active_at) FROM sessions
          WHERE direction != '' AND direction NOT IN (SELECT id FROM directions)
            AND workspace IN (SELECT id FROM workspaces)
          GROUP BY direction;
      )sql",
  });
  return steps;
}

}  // namespace banyan
