import { ListTodo } from "lucide-react";
import type { ReactNode } from "react";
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

export function Tasks(): ReactNode {
  return (
    <View title="Tasks" fill actions={<CreateButton label="New task" run={create} />}>
      <Loaded query={useData("task.list", { all: true })}>
        {({ tasks }) => (
          <Catalog
            label="Tasks by state"
            groups={grouped(tasks.toReversed(), (task) => STATES[task.state].label, TITLES)}
            idOf={(task) => task.id}
            row={taskRow}
            detail={(id) => <TaskDetail task={tasks.find((task) => task.id === id)} />}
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
