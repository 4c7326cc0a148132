import { ListTodo } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Task } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { Button } from "../../ui/Button";
import { openDialog } from "../../ui/Dialogs";
import { Badge, Empty, Loaded } from "../../ui/Status";
import { Time, View } from "../../ui/View";
import { Catalog, grouped } from "../Catalog";
import { CreateButton } from "../Controls";
import { StateIcon, STATES, TASK_STATES } from "../states";
import { TaskDetail } from "./TaskDetail";
import { TaskDialog } from "./TaskDialog";

const create = (): void => openDialog(TaskDialog, {});
const TITLES = TASK_STATES.map((state) => STATES[state].label);

const taskRow = (task: Task): ReactNode => (
  <>
    <StateIcon state={task.state} />
    <span className="grow clip">{task.title}</span>
    <span className="catalog-wide row">
      {task.projects.map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
      <Time value={task.created_at} />
    </span>
  </>
);

const TASKS_A_PAGE = 200;

function UnlistedTask({ id }: { id: string }): ReactNode {
  const { data, error } = useData("task.show", { id });
  return data || error ? <TaskDetail task={error ? undefined : data} /> : null;
}

export function Tasks(): ReactNode {
  const [limit, setLimit] = useState(TASKS_A_PAGE);
  // One more than is shown tells whether others follow.
  const listing = useData("task.list", { all: true, limit: limit + 1 }, { keepPrevious: true });
  const newest = listing.data?.tasks ?? [];
  // An old task that is still open must not drop out behind closed ones.
  const open = useData("task.list", { limit }, { keepPrevious: true }).data?.tasks ?? [];
  const hasMore = newest.length > limit;
  const shown = new Set(newest.map(({ id }) => id));
  const tasks = [...open.filter(({ id }) => hasMore && !shown.has(id)), ...newest];
  const detail = (id: string): ReactNode => {
    const task = tasks.find((each) => each.id === id);
    return task || !hasMore ? <TaskDetail task={task} /> : <UnlistedTask id={id} />;
  };
  const actions = (
    <>
      {hasMore && <Button onClick={() => setLimit(limit + TASKS_A_PAGE)}>Show older tasks</Button>}
      <CreateButton label="New task" run={create} />
    </>
  );
  return (
    <View title="Tasks" fill actions={actions}>
      <Loaded query={listing}>
        {() => (
          <Catalog
            label="Tasks by state"
            groups={grouped(tasks.toReversed(), (task) => STATES[task.state].label, TITLES)}
            idOf={(task) => task.id}
            row={taskRow}
            detail={detail}
            empty={
              <Empty
                icon={ListTodo}
                title="No tasks yet"
                text="A task is a goal that may span projects. A chat or a direction can start from it."
              >
                <Button look="primary" onClick={create}>
                  Add a task
                </Button>
              </Empty>
            }
          />
        )}
      </Loaded>
    </View>
  );
}
