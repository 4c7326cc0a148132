import { Bot, ListTodo } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link, useLocation } from "wouter";
import { MAINLINE, useAgents } from "../daemon/listings";
import { useData } from "../daemon/queries";
import { useWorkspace } from "../daemon/workspace";
import { paths, useAddressQuery } from "../paths";
import { DirectionPicker } from "../shell/DirectionPicker";
import { LinkButton } from "../ui/Button";
import { Badge, Empty, Failure, Loaded } from "../ui/Status";
import { View } from "../ui/View";
import { Composer } from "./Composer";
import { type ChatPlace, useChat } from "./useChat";

function NewChat({ place }: { place: ChatPlace }): ReactNode {
  const workspace = useWorkspace();
  const [, navigate] = useLocation();
  const chat = useChat(place);
  const task = useData("task.show", { id: place.task ?? "" }, { enabled: Boolean(place.task) });
  // Whoever left while the turn was beginning is not fetched back.
  const shown = useRef(true);
  useEffect(() => () => void (shown.current = false), []);
  return (
    <div className="chat-start stack">
      <h2 className="lines">What should change in {workspace.name}?</h2>
      <div className="row chat-wrap">
        {workspace.projects.map(({ id, name, path, primary }) => (
          <Badge key={id} tone={primary ? "accent" : "neutral"} title={primary ? `${path} (primary)` : path}>
            {name}
          </Badge>
        ))}
        <span className="grow" />
        <DirectionPicker
          direction={place.direction}
          onChange={(direction) => navigate(paths.newChat({ direction, task: place.task }), { replace: true })}
        />
      </div>
      {task.data && (
        <Link className="row chat-task panel" href={paths.task(task.data.id)}>
          <ListTodo />
          <span className="muted">{task.data.id}</span>
          <span className="clip">{task.data.title}</span>
        </Link>
      )}
      <Failure error={task.error} />
      <Composer
        chat={chat}
        draftKey={place.key}
        suggested={task.data && `Do this task: ${task.data.title}`}
        onBegun={(session) => shown.current && navigate(paths.session(session))}
      />
      <p className="muted small">
        The agent works in a sandbox that holds these projects, and each of its turns can be undone.
      </p>
    </div>
  );
}

export function NewChatView(): ReactNode {
  const query = useAddressQuery();
  const named = query.get("direction");
  const direction = named && named !== MAINLINE ? named : undefined;
  const task = query.get("task") ?? undefined;
  const workspace = useWorkspace();
  const key = `${workspace.id}.${task ?? ""}`;
  // A session that was opened to show the agent's options has the roots of that moment.
  const scope = JSON.stringify([key, direction, workspace.projects, workspace.context_roots]);
  return (
    <View title="New chat" fill>
      <Loaded query={useAgents()}>
        {({ agents }) =>
          agents.some(({ available }) => available) ? (
            <NewChat key={scope} place={{ key, direction, task }} />
          ) : (
            <Empty
              icon={Bot}
              title="No agent is installed"
              text="Banyan puts an agent such as Claude Code or Codex to work in this workspace. Install one, or add your own."
            >
              <LinkButton look="primary" href={`${paths.launcher}#agents`}>
                Set up an agent
              </LinkButton>
            </Empty>
          )
        }
      </Loaded>
    </View>
  );
}
